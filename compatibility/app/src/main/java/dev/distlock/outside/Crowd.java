package dev.distlock.outside;

import static org.springframework.util.Assert.state;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** Threads in both instances, in every style, each add one to a counter that only the lock protects. */
record Crowd(Instance first, Instance second) {

    private static final List<Style> STYLES = List.of(Style.values());

    String onPlatformThreads() throws InterruptedException {
        return rush(new SimpleAsyncTaskExecutor(), "threads", 120, 2);
    }

    String onVirtualThreads() throws IOException, InterruptedException {
        Executor threads = new VirtualThreadTaskExecutor();
        try (Pinning pinning = new Pinning()) {
            String result = rush(threads, "virtual threads", 10_000, 100);
            pinning.checkNone(threads);
            return result + ", no carrier pinned except to load a class";
        }
    }

    private String rush(Executor executor, String kind, int threads, int names) throws InterruptedException {
        int[] counters = new int[names];
        List<CompletableFuture<?>> calls = new ArrayList<>();
        CountDownLatch arrived = new CountDownLatch(threads);
        List<String> locks = IntStream.range(0, names)
                .mapToObj(name -> Stock.lockOf("item-" + name))
                .toList();
        // Held until all have come, so that they wait at the same time.
        try (LockHandle gate = first.template().acquire(LockRequest.of(locks))) {
            for (int i = 0; i < threads; i++) {
                int name = i % names;
                int turn = i / names;
                Instance instance = turn % 2 == 0 ? first : second;
                Style style = STYLES.get(turn % STYLES.size());
                Runnable call = () -> {
                    arrived.countDown();
                    style.run(instance, "item-" + name, () -> increment(counters, name));
                };
                calls.add(CompletableFuture.runAsync(call, executor));
            }
            arrived.await();
            gate.ensureHeld();
            state(Arrays.stream(counters).sum() == 0, "A thread ran while its lock was held.");
        }
        calls.forEach(CompletableFuture::join);
        int counted = Arrays.stream(counters).sum();
        state(counted == threads, "Updates were lost: " + counted + " of " + threads + " are left.");
        return "%,d %s on %d names counted to %,d".formatted(threads, kind, names, counted);
    }

    /** The pause lets a second holder in between the read and the write, if there is one. */
    private static void increment(int[] counters, int name) {
        int seen = counters[name];
        LockSupport.parkNanos(100_000);
        counters[name] = seen + 1;
    }
}
