package dev.distlock;

/** The key has been used for a call with another fingerprint. This call has not run. */
public class IdempotencyConflictException extends LockException {

    private static final long serialVersionUID = 1L;

    public IdempotencyConflictException(String key) {
        super("Idempotency key", key, "has been used with other arguments. Give each request a key of its own.", null);
    }
}
