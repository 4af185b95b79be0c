package dev.distlock.bench.cost;

import static org.springframework.util.Assert.state;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Holds many locks and does nothing else, so that all the CPU and heap that the JVM then uses is theirs. */
@Command(name = "held", description = "The CPU and heap that many held locks cost, on a real Redis.")
public final class HeldLocks implements Callable<Integer> {

    private static final int BATCH = 500;
    private static final double TARGET_PERCENT_PER_100_000 = 5;
    private static final double TARGET_BYTES = 1_000;

    @Mixin
    final Smoke smoke = new Smoke();

    @Option(names = "--rounds", paramLabel = "N", description = "Renewals of each lock to measure. Default: 2.")
    int rounds = 2;

    @Option(names = "--count", paramLabel = "N", description = "Locks to hold. Default: 100000.")
    int count = 100_000;

    @Override
    public Integer call() throws InterruptedException {
        if (rounds < 1 || count < 1) {
            System.err.println("--rounds and --count must be above zero.");
            return CommandLine.ExitCode.USAGE;
        }
        // The default lease. It is stated because the measurement must span whole rounds of renewal.
        Duration lease = Duration.ofSeconds(smoke.on ? 2 : 30);
        try (RedisServer redis = RedisServer.start()) {
            LockTemplate locks = smoke.connect(redis, lease);
            measure(locks, redis, smoke.on ? Math.min(BATCH, count) : count, lease.dividedBy(3));
        }
        return CommandLine.ExitCode.OK;
    }

    private void measure(LockTemplate locks, RedisServer redis, int count, Duration round) throws InterruptedException {
        // Connections and classes come before the baseline.
        locks.acquire("first").close();
        var unused = Usage.of(redis);
        long emptyHeap = Usage.liveHeap();
        List<LockHandle> held = acquire(locks, count);

        // As long as the other measurements give the JIT compiler.
        int warmUp = smoke.on ? 1 : 3;
        Thread.sleep(round.multipliedBy(warmUp).toMillis());
        Usage before = Usage.of(redis);
        Thread.sleep(round.multipliedBy(rounds).toMillis());
        Usage after = Usage.of(redis);
        double bytes = (Usage.liveHeap() - emptyHeap) / (double) count;
        state(held.stream().allMatch(LockHandle::isHeld), "A lock was lost.");

        double cpu = after.jvmPercentSince(before);
        System.out.printf(Locale.ROOT, "%,d locks were held through %d rounds of renewal.%n", count, rounds + warmUp);
        double scaled = cpu * 100_000 / count;
        System.out.printf(
                Locale.ROOT,
                "JVM: %.1f%% of a core, or %.1f%% for each 100,000; %s%n",
                cpu,
                scaled,
                smoke.verdict(scaled, TARGET_PERCENT_PER_100_000));
        System.out.printf(Locale.ROOT, "Heap: %.0f bytes each; %s%n", bytes, smoke.verdict(bytes, TARGET_BYTES));
        System.out.printf(Locale.ROOT, "Redis: %.1f%% of a core.%n", after.redisPercentSince(before));
    }

    private static List<LockHandle> acquire(LockTemplate locks, int count) {
        List<LockHandle> held = new ArrayList<>(count);
        while (held.size() < count) {
            List<CompletableFuture<LockHandle>> batch = IntStream.range(
                            held.size(), Math.min(held.size() + BATCH, count))
                    .mapToObj(id -> locks.acquireAsync(LockRequest.of("order:" + id)))
                    .toList();
            batch.forEach(lock -> held.add(lock.join()));
        }
        return held;
    }
}
