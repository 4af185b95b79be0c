package dev.distlock;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A lock could not be taken or kept. Thrown as itself when a request can never succeed as it is written. */
public class LockException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private static final Pattern LINE_BREAKERS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private final String lockName;

    public LockException(String lockName, String problem) {
        this(lockName, problem, null);
    }

    /** The message is the lock's name followed by {@code problem}, on one line whatever the name holds. */
    public LockException(String lockName, String problem, @Nullable Throwable cause) {
        this("Lock", lockName, problem, cause);
    }

    LockException(RateLimit limit, String problem, @Nullable Throwable cause) {
        this("Rate limit", limit.name(), problem, cause);
    }

    LockException(String kind, String lockName, String problem, @Nullable Throwable cause) {
        super(LINE_BREAKERS.matcher(kind + " '" + lockName + "' " + problem).replaceAll("\uFFFD"), cause);
        this.lockName = lockName;
    }

    public String getLockName() {
        return lockName;
    }
}
