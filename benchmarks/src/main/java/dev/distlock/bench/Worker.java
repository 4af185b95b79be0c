package dev.distlock.bench;

import dev.distlock.bench.Contender.Tally;
import dev.distlock.bench.Contender.Window;
import dev.distlock.bench.client.Client;
import dev.distlock.bench.client.Deployment;
import dev.distlock.bench.client.Endpoint;
import dev.distlock.bench.client.Guard;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** The JVM in which one library runs. {@link WorkerProcess} orders each run by a line, and it idles in between. */
final class Worker {

    static final String RUN = "run";
    static final String EXIT = "exit";
    static final String REPLY = "worker: ";
    static final String WINDOW_OPEN = REPLY + "open";
    static final String WINDOW_SHUT = REPLY + "shut";
    static final String RESULT = REPLY + "result ";

    private final Library library;
    private final Map<Endpoint, List<Client>> clientsByEndpoint = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private Worker(Library library) {
        this.library = library;
    }

    /** Exits by force either way, as the libraries' threads would keep the JVM alive. */
    public static void main(String[] args) {
        Worker worker = new Worker(Library.valueOf(args[0]));
        try (Scanner orders = new Scanner(System.in, StandardCharsets.UTF_8)) {
            while (orders.next().equals(RUN)) {
                Scenario scenario = Scenario.valueOf(orders.next());
                Endpoint endpoint = new Endpoint(
                        Deployment.valueOf(orders.next()), List.of(orders.next().split(",")));
                worker.run(scenario, endpoint, orders.nextLong(), orders.nextLong());
            }
        } catch (Throwable e) {
            e.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }

    private void run(Scenario scenario, Endpoint endpoint, long leadInNanos, long lengthNanos)
            throws InterruptedException, ExecutionException {
        List<Guard> guards = guards(scenario, endpoint);
        Holders holders = new Holders(scenario);
        // The clock starts once all threads exist: beside busy ones, a thousand would take seconds to start.
        CompletableFuture<Window> opening = new CompletableFuture<>();
        List<Future<Tally>> tallies = new ArrayList<>();
        for (int i = 0; i < scenario.shape.callers().threadsPerClient(); i++) {
            guards.forEach(guard ->
                    tallies.add(threads.submit(() -> new Contender(scenario, holders, opening.join()).contend(guard))));
        }
        long start = System.nanoTime() + leadInNanos;
        Window window = new Window(start, start + lengthNanos);
        // From another thread, as waking them all could make this one late for the window.
        threads.execute(() -> opening.complete(window));
        announceAt(window.start(), WINDOW_OPEN);
        announceAt(window.end(), WINDOW_SHUT);

        long cycles = 0;
        Histogram waitNanos = new Histogram(2);
        for (Future<Tally> tally : tallies) {
            cycles += tally.get().cycles();
            waitNanos.add(tally.get().waitNanos());
        }
        holders.requireNoOverlap();
        System.out.println(RESULT + cycles + " " + waitNanos.getValueAtPercentile(99) + " " + waitNanos.getMaxValue());
    }

    private List<Guard> guards(Scenario scenario, Endpoint endpoint) {
        List<Client> clients = clientsByEndpoint.computeIfAbsent(endpoint, unused -> new ArrayList<>());
        while (clients.size() < scenario.shape.callers().clients()) {
            clients.add(library.connect(endpoint));
        }
        List<Guard> guards = clients.stream()
                .limit(scenario.shape.callers().clients())
                .map(client -> client.guard(scenario.primitive))
                .toList();
        // Most libraries connect on first use, which is no part of a run.
        guards.forEach(guard -> guard.run(scenario.draw(), () -> {}));
        return guards;
    }

    private static void announceAt(long time, String line) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(time - System.nanoTime());
        System.out.println(line);
    }
}
