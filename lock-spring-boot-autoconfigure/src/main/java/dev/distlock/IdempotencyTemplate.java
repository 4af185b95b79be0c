package dev.distlock;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Runs work once for each key, across every application that shares the Redis. A duplicate waits for the first call,
 * and gets its result without running. A failure, a rollback or a crash leaves the key free for a retry.
 *
 * <p>While it runs, the first call holds its key as a lock, so the exceptions of {@link LockTemplate} apply: a
 * duplicate that has waited in vain gets {@link LockBusyException}. A result type that JSON cannot bring back is
 * refused with {@link IllegalArgumentException} before the work runs.
 */
public interface IdempotencyTemplate {

    /** As {@link #execute(IdempotentRequest, Work)}, with the default times. */
    default <T, X extends Throwable> T execute(String key, Class<T> resultType, Work<T, X> work) throws X {
        return execute(IdempotentRequest.of(key, resultType), work);
    }

    /**
     * Gives the result of the first call with this key, which may be this one.
     *
     * @throws IdempotencyConflictException if the first call had another fingerprint
     * @throws IdempotentResultException if the first call's result could not be stored, or cannot be read
     */
    <T, X extends Throwable> T execute(IdempotentRequest<T> request, Work<T, X> work) throws X;

    /** The same for work that is over when its stage completes, as in {@link LockTemplate#executeAsync}. */
    <T> CompletableFuture<T> executeAsync(IdempotentRequest<T> request, Work<? extends CompletionStage<T>, ?> work);

    /** The same for each subscription. Needs Reactor. */
    Reactive reactive();

    /**
     * Work that runs at most once while its result is kept.
     *
     * @param <X> what it may throw, which reaches the caller unchanged
     */
    @FunctionalInterface
    interface Work<T extends @Nullable Object, X extends Throwable> {
        T run() throws X;
    }

    /** Idempotent calls that block no thread. */
    @FunctionalInterface
    interface Reactive {
        /** Subscribes to the work only in the first call. A duplicate of an empty result is empty. */
        <T> Mono<T> execute(IdempotentRequest<T> request, Mono<T> work);
    }
}
