package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.distlock.RateLimit;
import java.util.concurrent.CompletableFuture;

/** Counts calls against limits. Its futures are like those of {@link LockStore}, but a repeat counts again. */
public interface RateStore {

    /**
     * Finds the first time at which the call would put no window over the limit, and counts it for that time if that is
     * within its wait time.
     */
    CompletableFuture<Turn> reserve(RateLimit limit);

    /** What the calls of this limit are kept under, among the names of locks. */
    static String nameOf(RateLimit limit) {
        return "~distlock:rate:" + periodMicros(limit) + ":" + limit.name();
    }

    /** Rounded up. */
    static long periodMicros(RateLimit limit) {
        return MICROSECONDS.convert(limit.period().plusNanos(999));
    }

    /** Times are microseconds since 1970 on the store's clock. */
    record Turn(boolean reserved, long at, long now) {}
}
