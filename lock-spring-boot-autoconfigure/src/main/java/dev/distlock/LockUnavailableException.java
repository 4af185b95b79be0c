package dev.distlock;

import org.jspecify.annotations.Nullable;

/** Redis did not answer, or refused. The guarded work has not run. */
public class LockUnavailableException extends LockException {

    private static final long serialVersionUID = 1L;

    public LockUnavailableException(String lockName, String problem, @Nullable Throwable cause) {
        super(lockName, problem, cause);
    }

    public LockUnavailableException(RateLimit limit, String problem, @Nullable Throwable cause) {
        super(limit, problem, cause);
    }
}
