package dev.distlock;

import java.util.concurrent.CompletableFuture;

/**
 * Allows no more than a limit of calls in any window of its period, across every application that shares the Redis.
 *
 * <p>A caller whose turn comes within its wait time has it reserved, so turns go in order of arrival. Any other is
 * refused at once, and uses nothing up. Every method throws {@link LockUnavailableException} if Redis does not answer,
 * and those that block throw {@link LockInterruptedException} if the thread is interrupted.
 */
public interface RateLimiter {

    /** Returns when it is the caller's turn, or throws {@link RateLimitExceededException}. */
    default void acquire(RateLimit limit) {
        tryAcquire(limit).orThrow(limit);
    }

    /** As {@link #acquire}, but a refusal is a result. */
    RateDecision tryAcquire(RateLimit limit);

    /**
     * As {@link #acquire}, with no thread blocked. Only a caller that is in a transaction or a lock waits, so that what
     * it chains on stays in there. Cancelling the future does not give a reserved turn back.
     */
    CompletableFuture<Void> acquireAsync(RateLimit limit);
}
