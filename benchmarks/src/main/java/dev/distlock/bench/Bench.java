package dev.distlock.bench;

import dev.distlock.bench.cost.HeldLocks;
import dev.distlock.bench.cost.Overhead;
import dev.distlock.bench.cost.Waiters;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. A missed target is reported; only an error or a holder too many make it fail. */
@Command(
        name = "scripts/bench",
        sortOptions = false,
        subcommands = {Overhead.class, HeldLocks.class, Waiters.class},
        description = "Measures distlock beside its peers. The report goes to standard output, in Markdown.")
public final class Bench implements Callable<Integer> {

    @Mixin
    final Options options = new Options();

    /** The script acts on it. It is declared here to be accepted, and listed by {@code --help}. */
    @Option(names = "--no-build", scope = ScopeType.INHERIT, description = "Use the last build.")
    boolean noBuild;

    @Option(names = "--help", scope = ScopeType.INHERIT, usageHelp = true, description = "Show this.")
    boolean help;

    /** The harness ends the workers as this JVM exits, also after a failure. */
    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, DurationStyle::detectAndParse)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!options.pace().isValid()) {
            System.err.println("--run and --rounds must be above zero, and --warm-up not below it.");
            return CommandLine.ExitCode.USAGE;
        }
        if (options.trials().isEmpty()) {
            System.err.println(
                    "Nothing to run: none of these scenarios runs on these deployments and networks. Spread on loopback runs on all.");
            return CommandLine.ExitCode.USAGE;
        }
        Files.createDirectories(options.chart.toAbsolutePath().getParent());
        try (Testbed testbed = new Testbed(options.trials())) {
            List<WorkerProcess> workers = options.libraries.stream()
                    .map(library -> new WorkerProcess(library, testbed, options.workerJvmOptions()))
                    .toList();
            List<Standings> results = new Schedule(workers, options.trials(), options.pace()).run();
            workers.forEach(WorkerProcess::finish);

            String verdicts = options.smoke ? "A smoke run: the figures mean nothing.\n" : Tables.ratios(results);
            String report = String.join("\n", Tables.figures(results), verdicts, conditions(testbed));
            // Bytes, because the platform's charset may have no "µ".
            System.out.writeBytes(report.getBytes(StandardCharsets.UTF_8));
            Files.writeString(options.chart, Chart.svg(results));
            System.err.println("The chart is in " + options.chart);
        }
        return CommandLine.ExitCode.OK;
    }

    private String conditions(Testbed testbed) throws IOException {
        Pace pace = options.pace();
        return String.format(
                Locale.ROOT,
                "Redis %s, Java %s, %d cores. Warm-up of at least %d s, then the median of %d x %d ms. No holders overlapped.%n"
                        + "Measured round trip: %.3f ms on loopback, %.3f ms through the relay.%n",
                testbed.version(),
                System.getProperty("java.version"),
                Runtime.getRuntime().availableProcessors(),
                pace.warmUp().toSeconds(),
                pace.rounds(),
                pace.run().toMillis(),
                testbed.roundTripMillis(Network.LOOPBACK),
                testbed.roundTripMillis(Network.ONE_MS));
    }
}
