package dev.distlock;

import org.jspecify.annotations.Nullable;

/**
 * Work that runs only while its lock is held.
 *
 * @param <T> the result
 * @param <X> what the work may throw, which reaches the caller unchanged
 */
@FunctionalInterface
public interface LockCallback<T extends @Nullable Object, X extends Throwable> {

    T doWithLock(LockHandle lock) throws X;
}
