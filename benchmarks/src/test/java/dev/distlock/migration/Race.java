package dev.distlock.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends two callers from each of two sides at the same work, in rounds that the sides take turns to lead. */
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
        Semaphore begun = new Semaphore(0);
        Callable<?> work = () -> {
            if (inside.incrementAndGet() > 1) {
                overlaps.incrementAndGet();
            }
            begun.release();
            Thread.sleep(WORK_MILLIS);
            inside.decrementAndGet();
            return done.incrementAndGet();
        };
        List<Callable<Object>> callers = Stream.of(one, other, one, other)
                .<Callable<Object>>map(side -> () -> side.run(work))
                .collect(Collectors.toCollection(ArrayList::new));
        ExecutorService threads = Executors.newFixedThreadPool(callers.size());
        try {
            for (int round = 0; round < ROUNDS; round++) {
                // Otherwise the quicker library would always be the one that holds.
                begun.drainPermits();
                Future<Object> leader = threads.submit(callers.get(0));
                begun.acquire();
                for (Future<Object> call : threads.invokeAll(callers.subList(1, callers.size()))) {
                    call.get();
                }
                leader.get();
                Collections.rotate(callers, 1);
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(done).hasValue(ROUNDS * callers.size());
        return overlaps.get();
    }
}
