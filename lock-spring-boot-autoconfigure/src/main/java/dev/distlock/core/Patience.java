package dev.distlock.core;

import org.jspecify.annotations.Nullable;

/**
 * Who waits for a name, and for how long.
 *
 * @param blocked the calling thread, if it blocks until the wait is over
 * @param since when the call began, on the monotonic clock; all its names count from then
 * @param limit the wait time in nanoseconds, or {@link Terms#FOREVER}
 */
record Patience(String thread, @Nullable Thread blocked, long since, long limit, Probe probe) {

    /** This thread, from now, trying once. */
    @SuppressWarnings("deprecation") // threadId() is not in Java 17.
    static Patience ofThisThread(boolean blocks) {
        Thread thread = Thread.currentThread();
        String name = thread.getName();
        return new Patience(
                name.isEmpty() ? "#" + thread.getId() : name, blocks ? thread : null, System.nanoTime(), 0, Probe.NONE);
    }

    Patience upTo(long nanos) {
        return new Patience(thread, blocked, since, nanos, probe);
    }

    Patience watchedBy(Probe other) {
        return new Patience(thread, blocked, since, limit, other);
    }

    long deadline() {
        return since + limit;
    }
}
