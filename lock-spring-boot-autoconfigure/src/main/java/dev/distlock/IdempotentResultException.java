package dev.distlock;

import org.jspecify.annotations.Nullable;

/**
 * The first call with the key has taken effect, but its result cannot be given to this duplicate, which has not run.
 */
public class IdempotentResultException extends LockException {

    private static final long serialVersionUID = 1L;

    public IdempotentResultException(String key, String problem, @Nullable Throwable cause) {
        super("Idempotency key", key, "has taken effect, but its result " + problem, cause);
    }
}
