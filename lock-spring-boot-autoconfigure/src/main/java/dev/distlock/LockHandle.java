package dev.distlock;

import dev.distlock.core.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Owns a lock from its grant until it is closed or lost. Any thread may use it. */
public interface LockHandle extends AutoCloseable {

    /**
     * The handle of the innermost annotated method, {@code execute} callback or JDK lock that this thread is in.
     *
     * @throws IllegalStateException if it is in none
     */
    static LockHandle current() {
        return Scope.currentHandle();
    }

    /** The names that this handle locks. */
    List<String> names();

    /**
     * A number greater than that of every earlier holder of the name, and below 2^53.
     *
     * @throws IllegalStateException if the handle has several names
     */
    long fencingToken();

    /** The fencing token for one of the handle's names. */
    long fencingToken(String name);

    /** Throws {@link LockLostException} unless {@link #isHeld()}. */
    void ensureHeld();

    /** Local and instant. False from the moment that another could be granted the lock, and ever after. */
    boolean isHeld();

    /** Runs the listener once, on a thread of the library's, if the lock is or gets lost before it is closed. */
    void onLost(Runnable listener);

    /**
     * Releases the lock; inside a transaction, once that has ended. Closing twice is harmless.
     *
     * @throws LockLostException if the lock was lost
     */
    @Override
    void close();

    /**
     * Releases the lock with no thread blocked, for work that has ended asynchronously. It does not wait for a
     * transaction of the calling thread. The future fails with {@link LockLostException} if the lock was lost.
     */
    CompletableFuture<Void> closeAsync();
}
