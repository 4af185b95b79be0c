package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import dev.distlock.harness.ChildJvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;

/** Starts one library's {@link Worker}, orders its runs, and meters Redis while they last. */
final class WorkerProcess {

    private static final List<String> FIXED_HEAP = List.of("-Xms512m", "-Xmx512m");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final Library library;
    private final Testbed testbed;
    private final ChildJvm jvm;

    WorkerProcess(Library library, Testbed testbed, List<String> extraJvmOptions) {
        this.library = library;
        this.testbed = testbed;
        List<String> options = new ArrayList<>(FIXED_HEAP);
        options.addAll(library.jvmOptions());
        String id = library.name().toLowerCase(Locale.ROOT);
        extraJvmOptions.forEach(option -> options.add(option.replace("{library}", id)));
        jvm = ChildJvm.start(options, Worker.class, library.name());
    }

    Figures run(Trial trial, Duration leadIn, Duration length) {
        Servers servers = testbed.servers(trial.deployment());
        return trial.outage().during(servers, () -> measure(trial, servers, leadIn, length));
    }

    private Figures measure(Trial trial, Servers servers, Duration leadIn, Duration length) {
        long waitsBefore = servers.waits();
        String addresses = String.join(",", testbed.addresses(trial.deployment(), trial.network()));
        jvm.send(Worker.RUN + " " + trial.scenario() + " " + trial.deployment() + " " + addresses + " "
                + leadIn.toNanos() + " " + length.toNanos());
        jvm.awaitLine(Worker.WINDOW_OPEN, PATIENCE.plus(leadIn));
        double cpuBefore = servers.cpuSeconds();
        long before = System.nanoTime();
        jvm.awaitLine(Worker.WINDOW_SHUT, PATIENCE.plus(length));
        // As a share of a core, since these readings lag the worker's window a little.
        double redisCores = (servers.cpuSeconds() - cpuBefore) * 1e9 / (System.nanoTime() - before);

        try (Scanner result = new Scanner(jvm.awaitLine(Worker.RESULT, PATIENCE).substring(Worker.RESULT.length()))) {
            long cycles = result.nextLong();
            if (trial.deployment() == Deployment.REPLICATED) {
                requireAcks(trial.scenario(), cycles, servers.waits() - waitsBefore);
            }
            double rate = cycles * 1e9 / length.toNanos();
            return new Figures(rate, result.nextLong() / 1e6, result.nextLong() / 1e6, redisCores * 1e6 / rate);
        }
    }

    /**
     * A library that skipped the replica would win unfairly. One WAIT can cover a grant of each thread, at most. A
     * contended lock may also pass between one client's threads under a single grant, so there any WAIT will do.
     */
    private void requireAcks(Scenario scenario, long cycles, long waits) {
        long grants = scenario.isContended() ? Math.min(cycles, 1) : cycles;
        if (waits * scenario.shape.callers().total() < grants) {
            throw new IllegalStateException(
                    library.label + " did not wait for the replica: " + waits + " WAITs in " + cycles + " cycles");
        }
    }

    /** Lets the JVM end in order, so that a flight recording is written, and passes on what the library logged. */
    void finish() {
        jvm.send(Worker.EXIT);
        jvm.awaitExit();
        jvm.output()
                .lines()
                .filter(line -> !line.startsWith(Worker.REPLY))
                .forEach(line -> System.err.println(library.label + ": " + line));
    }
}
