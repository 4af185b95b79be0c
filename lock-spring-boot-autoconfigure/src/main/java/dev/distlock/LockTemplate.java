package dev.distlock;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Takes locks that exclude every thread of every application that shares the Redis.
 *
 * <p>Inside an {@code execute} callback the same thread takes the same name again at once, with the same token. A
 * lock that is given up inside a transaction stays held until that transaction has ended.
 *
 * <p>Every method that waits throws {@link LockUnavailableException} if Redis does not answer, and
 * {@link LockInterruptedException} if the thread is interrupted. A call for several names throws
 * {@link LockLostException} if it loses one while it waits for another.
 */
public interface LockTemplate {

    /** Runs the callback under the lock of this name, with the default times. */
    default <T extends @Nullable Object, X extends Throwable> T execute(String name, LockCallback<T, X> callback)
            throws X {
        return execute(LockRequest.of(name), callback);
    }

    /**
     * Runs the callback under the lock, and releases it afterwards.
     *
     * @throws LockBusyException if someone else still has the lock after the wait time; the callback has not run
     * @throws LockLostException if the lock was lost under a callback that neither threw nor committed a transaction
     */
    <T extends @Nullable Object, X extends Throwable> T execute(LockRequest request, LockCallback<T, X> callback)
            throws X;

    /** Takes the lock of this name, with the default times. */
    default LockHandle acquire(String name) {
        return acquire(LockRequest.of(name));
    }

    /**
     * Takes the lock until the handle is closed. The handle may travel to any thread, so it gives no re-entry.
     *
     * @throws LockBusyException if someone else still has the lock after the wait time
     */
    LockHandle acquire(LockRequest request);

    /** As {@link #acquire(LockRequest)}, but empty if the lock is still busy after the wait time. */
    default Optional<LockHandle> tryAcquire(LockRequest request) {
        try {
            return Optional.of(acquire(request));
        } catch (LockBusyException busy) {
            return Optional.empty();
        }
    }

    /**
     * As {@link #acquire(LockRequest)}, with no thread blocked. Cancelling the future gives up the wait. Cancelling a
     * stage chained to it does not, and that stage then never closes the handle: use {@link #executeAsync} there.
     */
    CompletableFuture<LockHandle> acquireAsync(LockRequest request);

    /**
     * Runs the callback under the lock, and holds it until the callback's stage completes. Every outcome of
     * {@link #execute(LockRequest, LockCallback)} comes through the future, once the release is done.
     *
     * <p>No thread waits, so the callback may run on another one. Only a caller that is in a transaction waits, so that
     * the callback stays in it. Cancelling the future gives up the wait, but work that has begun keeps its lock.
     */
    <T extends @Nullable Object> CompletableFuture<T> executeAsync(
            LockRequest request, LockCallback<? extends CompletionStage<T>, ?> callback);

    /** The same locks for {@code Mono} and {@code Flux}. Needs Reactor. */
    ReactiveLockTemplate reactive();
}
