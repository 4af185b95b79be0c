package dev.distlock.bench.cost;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.util.Assert;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Queues asynchronous calls behind a lock that another application holds, then lets them all through. */
@Command(name = "waiters", description = "The heap, Redis commands and time that many waiters on one name cost.")
public final class Waiters implements Callable<Integer> {

    private static final Duration LEASE = Duration.ofSeconds(30);
    private static final LockRequest REQUEST = LockRequest.of("busy").waitTime(Duration.ofMinutes(5));

    @Mixin
    final Smoke smoke = new Smoke();

    @Option(names = "--count", paramLabel = "N", description = "Waiters. Default: 10000.")
    int count = 10_000;

    @Option(
            names = "--watch",
            paramLabel = "TIME",
            description = "How long to count commands. Default: 10s, one round of renewal.")
    Duration watch = LEASE.dividedBy(3);

    private final AtomicInteger inside = new AtomicInteger();

    private record Cost(long bytes, long commands, double drainMillis) {}

    @Override
    public Integer call() throws InterruptedException {
        if (count < 1 || watch.toMillis() < 1) {
            System.err.println("--count and --watch must be above zero.");
            return CommandLine.ExitCode.USAGE;
        }
        int waiters = smoke.on ? Math.min(count, 100) : count;
        Duration time = smoke.on ? Duration.ofMillis(50) : watch;
        try (RedisServer redis = RedisServer.start()) {
            LockTemplate holder = smoke.connect(redis, LEASE);
            LockTemplate locks = smoke.connect(redis, LEASE);
            // Connections, classes and the JIT compiler come first.
            var unused = measure(holder, locks, redis, smoke.on ? 1 : 20_000, Duration.ZERO);
            Cost one = measure(holder, locks, redis, 1, time);
            Cost many = measure(holder, locks, redis, waiters, time);
            System.out.printf(Locale.ROOT, "%,d calls waited for one name.%n", waiters);
            System.out.printf(Locale.ROOT, "Heap: %,d bytes each.%n", many.bytes() / waiters);
            System.out.printf(
                    Locale.ROOT,
                    "Redis: %,d commands in %,d ms of waiting, against %,d with one waiter.%n",
                    many.commands(),
                    time.toMillis(),
                    one.commands());
            System.out.printf(
                    Locale.ROOT,
                    "Drained in %,.0f ms, or %.1f microseconds each.%n",
                    many.drainMillis(),
                    many.drainMillis() * 1e3 / waiters);
        }
        return CommandLine.ExitCode.OK;
    }

    /** The commands include those of joining the queue, those inside scripts, and the holder's renewals. */
    private Cost measure(LockTemplate holder, LockTemplate locks, RedisServer redis, int waiters, Duration time)
            throws InterruptedException {
        LockHandle held = holder.acquire(REQUEST);
        inside.incrementAndGet();
        long emptyHeap = Usage.liveHeap();
        long before = commands(redis);
        List<CompletableFuture<Integer>> calls = Stream.generate(() -> locks.executeAsync(REQUEST, lock -> visit()))
                .limit(waiters)
                .toList();
        Thread.sleep(time.toMillis());
        long commands = commands(redis) - before;
        long bytes = Usage.liveHeap() - emptyHeap;
        long releasedAt = System.nanoTime();
        inside.decrementAndGet();
        held.close();
        Assert.state(calls.stream().allMatch(call -> call.join() == 1), "The lock had two holders at once.");
        return new Cost(bytes, commands, (System.nanoTime() - releasedAt) / 1e6);
    }

    /** Completes with the number of holders that it found, itself included. */
    private CompletableFuture<Integer> visit() {
        int holders = inside.incrementAndGet();
        inside.decrementAndGet();
        return CompletableFuture.completedFuture(holders);
    }

    private static long commands(RedisServer redis) {
        return Long.parseLong(redis.info("total_commands_processed"));
    }
}
