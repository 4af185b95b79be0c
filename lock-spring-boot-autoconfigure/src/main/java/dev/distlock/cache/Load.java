package dev.distlock.cache;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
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

    /** A loader inside a transaction keeps its lock to the end of that, so waiters look for its value meanwhile. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    @SuppressWarnings("NullAway") // It does not read the nullness of a type argument.
    <T> @Nullable T get(Callable<T> loader) {
        long start = System.nanoTime();
        ValueWrapper hit = cache.get(key);
        while (hit == null) {
            long round = System.nanoTime();
            Duration wait = waitTime.compareTo(LOOK_EVERY) < 0 ? waitTime : LOOK_EVERY;
            LockRequest request = request(wait);
            try {
                return locks.execute(request, lock -> cache.get(key, loader));
            } catch (LockBusyException busy) {
                hit = cache.get(key);
                // A wait that ends early means that the application is stopping.
                if (hit == null
                        && (since(start).compareTo(waitTime) >= 0
                                || since(round).compareTo(wait) < 0)) {
                    throw stillLoading(busy, since(start));
                }
            } catch (LockLostException lost) {
                // The lock only saves work, so a value that was loaded is good without it.
                hit = cache.get(key);
                if (hit == null) {
                    throw lost;
                }
            }
        }
        return valueOf(hit);
    }

    <T> CompletableFuture<T> retrieve(Supplier<CompletableFuture<T>> loader) {
        CompletableFuture<?> look = cache.retrieve(key);
        return look == null
                ? retrieveLocked(loader)
                : look.thenCompose(
                        hit -> hit == null ? retrieveLocked(loader) : CompletableFuture.completedFuture(valueOf(hit)));
    }

    private <T> CompletableFuture<T> retrieveLocked(Supplier<CompletableFuture<T>> loader) {
        return locks.acquireAsync(request(waitTime))
                .thenCompose(lock -> CompletableFuture.completedFuture(key)
                        // Composed, so that a loader that throws releases the lock too.
                        .thenCompose(missing -> cache.retrieve(missing, loader))
                        // Closing blocks, and the load may end on an event loop.
                        .whenCompleteAsync((value, failure) -> release(lock)));
    }

    private static void release(LockHandle lock) {
        try {
            lock.close();
        } catch (LockLostException lost) {
            // The value is good without it, as above.
        }
    }

    private LockRequest request(Duration wait) {
        return LockRequest.of(EntryName.of(cache, key)).waitTime(wait);
    }

    private static LockBusyException stillLoading(LockBusyException busy, Duration waited) {
        return new LockBusyException(
                busy.getLockName(),
                busy.getHolder(),
                "was still held by " + busy.getHolder() + " after " + waited.toMillis() + "ms, and the cache has no "
                        + "value yet. If loads take this long, give LockingCacheManager a longer wait time.");
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As in every cache, the caller knows the type.
    private static <T> @Nullable T valueOf(Object hit) {
        return (T) (hit instanceof ValueWrapper wrapper ? wrapper.get() : hit);
    }
}
