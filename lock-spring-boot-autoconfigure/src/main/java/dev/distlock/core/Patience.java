package dev.distlock.core;

/**
 * Who waits, and for how long. All the names of one call share it.
 *
 * @param limit the wait time in nanoseconds, or {@link Terms#FOREVER}
 * @param deadline when that ends, on the monotonic clock
 */
record Patience(String thread, long limit, long deadline) {

    @SuppressWarnings("deprecation") // threadId() is not in Java 17.
    static Patience ofThisThread(long limit) {
        Thread thread = Thread.currentThread();
        String name = thread.getName();
        return new Patience(name.isEmpty() ? "#" + thread.getId() : name, limit, System.nanoTime() + limit);
    }

    /** The same caller, trying once. */
    Patience once() {
        return new Patience(thread, 0, System.nanoTime());
    }
}
