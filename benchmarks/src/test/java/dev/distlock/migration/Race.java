package dev.distlock.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Sends two callers from each of two sides at the same work, round after round, so that neither side can starve. */
final class Race {

    private static final int ROUNDS = 8;
    private static final int WORK_MILLIS = 5;

    /** A way to run work under a lock. */
    interface Side {
        Object run(Callable<?> work) throws Exception;
    }

    private Race() {}

    /** How many callers found another one at work. */
    static int overlaps(Side one, Side other) throws Exception {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger overlaps = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        Callable<?> work = () -> {
            if (inside.incrementAndGet() > 1) {
                overlaps.incrementAndGet();
            }
            Thread.sleep(WORK_MILLIS);
            inside.decrementAndGet();
            return done.incrementAndGet();
        };
        List<Callable<Object>> callers = Stream.of(one, other, other, one)
                .<Callable<Object>>map(side -> () -> side.run(work))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(callers.size());
        try {
            for (int round = 0; round < ROUNDS; round++) {
                for (Future<Object> call : threads.invokeAll(callers)) {
                    call.get();
                }
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(done).hasValue(ROUNDS * callers.size());
        return overlaps.get();
    }
}
