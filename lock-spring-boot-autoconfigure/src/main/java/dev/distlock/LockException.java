package dev.distlock;

import org.jspecify.annotations.Nullable;

/** A lock could not be taken or kept. Thrown as itself when a request can never succeed as it is written. */
public class LockException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String lockName;

    public LockException(String lockName, String problem) {
        this(lockName, problem, null);
    }

    /** The message is the lock's name followed by {@code problem}, on one line whatever the name holds. */
    public LockException(String lockName, String problem, @Nullable Throwable cause) {
        super(("Lock '" + lockName + "' " + problem).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "\uFFFD"), cause);
        this.lockName = lockName;
    }

    public String getLockName() {
        return lockName;
    }
}
