package dev.distlock.core;

import org.jspecify.annotations.Nullable;

/**
 * Who waits, and for how long. All the names of one call share it.
 *
 * @param blocked the calling thread, if it blocks until the wait is over
 * @param limit the wait time in nanoseconds, or {@link Terms#FOREVER}
 * @param deadline when that ends, on the monotonic clock
 */
record Patience(String thread, @Nullable Thread blocked, long limit, long deadline) {

    @SuppressWarnings("deprecation") // threadId() is not in Java 17.
    static Patience ofThisThread(long limit, boolean blocks) {
        Thread thread = Thread.currentThread();
        String name = thread.getName();
        return new Patience(
                name.isEmpty() ? "#" + thread.getId() : name, blocks ? thread : null, limit, System.nanoTime() + limit);
    }

    /** The same caller, trying once. */
    Patience once() {
        return new Patience(thread, blocked, 0, System.nanoTime());
    }
}
