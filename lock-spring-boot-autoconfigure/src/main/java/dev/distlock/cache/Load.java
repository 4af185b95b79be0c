package dev.distlock.cache;

import static java.util.Objects.requireNonNull;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockInterruptedException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.Cache.ValueWrapper;

/**
 * Gets one entry, and loads it under its lock if it is missing.
 *
 * <p>The second look and the load are the cache's own loading method, which has stored the value when it returns. A
 * {@code put} may be asynchronous, or wait for a commit, and the next holder would miss again.
 */
record Load(Cache cache, Object key, LockTemplate locks, Duration waitTime) {

    /** The entries that a thread is loading, so that a loader that asks for its own does not wait for itself. */
    private static final ThreadLocal<Set<String>> LOADING = ThreadLocal.withInitial(HashSet::new);

    /** The lock only saves work. It has no part in the caller's transaction, and a value is good without it. */
    <T> @Nullable T get(Callable<T> loader) {
        ValueWrapper hit = cache.get(key);
        if (hit != null) {
            return valueOf(hit);
        }
        String name = EntryName.of(cache, key);
        if (!LOADING.get().add(name)) {
            return cache.get(key, loader);
        }
        try {
            LockHandle lock = awaitLock();
            try {
                return cache.get(key, loader);
            } finally {
                release(lock).join();
            }
        } finally {
            LOADING.get().remove(name);
        }
    }

    <T> CompletableFuture<T> retrieve(Supplier<CompletableFuture<T>> loader) {
        CompletableFuture<?> look = cache.retrieve(key);
        return look == null
                ? retrieveLocked(loader)
                : look.thenCompose(
                        hit -> hit == null ? retrieveLocked(loader) : CompletableFuture.completedFuture(valueOf(hit)));
    }

    /** Gives a copy: a stage that its caller has cancelled never runs, and this one alone releases the lock. */
    private <T> CompletableFuture<T> retrieveLocked(Supplier<CompletableFuture<T>> loader) {
        CompletableFuture<LockHandle> granted = locks.acquireAsync(request())
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explained(failure)));
        return granted.thenCompose(lock -> retrieveUnder(lock, loader)).copy();
    }

    private <T> CompletableFuture<T> retrieveUnder(LockHandle lock, Supplier<CompletableFuture<T>> loader) {
        // Composed, so that a loader that throws releases the lock too.
        CompletableFuture<T> loaded =
                CompletableFuture.completedFuture(key).thenCompose(missing -> cache.retrieve(missing, loader));
        return loaded.handle((value, failure) -> true)
                .thenCompose(ended -> release(lock))
                .thenCompose(released -> loaded);
    }

    private LockHandle awaitLock() {
        CompletableFuture<LockHandle> lock = locks.acquireAsync(request());
        try {
            return lock.get();
        } catch (InterruptedException e) {
            lock.cancel(false);
            lock.thenAccept(Load::release);
            Thread.currentThread().interrupt();
            throw new LockInterruptedException(EntryName.of(cache, key), e);
        } catch (ExecutionException e) {
            throw (RuntimeException) explained(requireNonNull(e.getCause()));
        }
    }

    private static CompletableFuture<Boolean> release(LockHandle lock) {
        return lock.closeAsync().handle((released, lost) -> true);
    }

    private LockRequest request() {
        return LockRequest.of(EntryName.of(cache, key)).waitTime(waitTime).tag("cache");
    }

    /** A busy lock's own message names a cure that a cache's user does not have. */
    private Throwable explained(Throwable failure) {
        if (!(failure instanceof LockBusyException busy)) {
            return failure;
        }
        return new LockBusyException(
                busy.getLockName(),
                busy.getHolder(),
                "was still held by " + busy.getHolder() + " after " + waitTime.toMillis() + "ms, and the cache has no "
                        + "value yet. If loads take this long, give LockingCacheManager a longer wait time.");
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As in every cache, the caller knows the type.
    private static <T> @Nullable T valueOf(Object hit) {
        return (T) (hit instanceof ValueWrapper wrapper ? wrapper.get() : hit);
    }
}
