package dev.distlock.bench.cost;

import static org.springframework.util.Assert.state;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.bench.client.DistlockClient;
import dev.distlock.harness.RedisServer;
import java.lang.management.ManagementFactory;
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
@Command(name = "held", description = "The CPU and heap that 100,000 held locks cost, on a real Redis.")
public final class HeldLocks implements Callable<Integer> {

    private static final int BATCH = 500;
    private static final double TARGET_PERCENT = 5;
    private static final double TARGET_BYTES = 1_000;

    @Mixin
    final Smoke smoke = new Smoke();

    @Option(names = "--rounds", paramLabel = "N", description = "Renewals of each lock to measure. Default: 2.")
    int rounds = 2;

    @Override
    public Integer call() throws InterruptedException {
        if (rounds < 1) {
            System.err.println("--rounds must be above zero.");
            return CommandLine.ExitCode.USAGE;
        }
        // The default lease. It is stated because the measurement must span whole rounds of renewal.
        Duration lease = Duration.ofSeconds(smoke.on ? 2 : 30);
        try (RedisServer redis = RedisServer.start()) {
            LockTemplate locks = DistlockClient.application(
                            "spring.data.redis.url=" + redis.url(),
                            "distributed-lock.lease-time=" + lease,
                            "logging.level.dev.distlock=error",
                            "distributed-lock.restart-grace=" + (smoke.on ? "0s" : "3s"))
                    // The locks end with their server. Releasing each would only add to the wait.
                    .registerShutdownHook(false)
                    .run()
                    .getBean(LockTemplate.class);
            measure(locks, redis, smoke.on ? BATCH : 100_000, lease.dividedBy(3));
        }
        return CommandLine.ExitCode.OK;
    }

    private void measure(LockTemplate locks, RedisServer redis, int count, Duration round) throws InterruptedException {
        // Connections and classes come before the baseline.
        locks.acquire("first").close();
        var unused = Usage.of(redis);
        long emptyHeap = liveHeap();
        List<LockHandle> held = acquire(locks, count);

        // The first round is the JIT compiler's.
        Thread.sleep(round.toMillis());
        Usage before = Usage.of(redis);
        Thread.sleep(round.multipliedBy(rounds).toMillis());
        Usage after = Usage.of(redis);
        double bytes = (liveHeap() - emptyHeap) / (double) count;
        state(held.stream().allMatch(LockHandle::isHeld), "A lock was lost.");

        double cpu = after.jvmPercentSince(before);
        System.out.printf(Locale.ROOT, "%,d locks were held through %d rounds of renewal.%n", count, rounds + 1);
        System.out.printf(Locale.ROOT, "JVM: %.1f%% of a core; %s%n", cpu, smoke.verdict(cpu, TARGET_PERCENT));
        System.out.printf(Locale.ROOT, "Heap: %.0f bytes each; %s%n", bytes, smoke.verdict(bytes, TARGET_BYTES));
        System.out.printf(Locale.ROOT, "Redis: %.1f%% of a core.%n", after.redisPercentSince(before));
    }

    private static List<LockHandle> acquire(LockTemplate locks, int count) {
        List<LockHandle> held = new ArrayList<>(count);
        while (held.size() < count) {
            List<CompletableFuture<LockHandle>> batch = IntStream.range(held.size(), held.size() + BATCH)
                    .mapToObj(id -> locks.acquireAsync(LockRequest.of("order:" + id)))
                    .toList();
            batch.forEach(lock -> held.add(lock.join()));
        }
        return held;
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
