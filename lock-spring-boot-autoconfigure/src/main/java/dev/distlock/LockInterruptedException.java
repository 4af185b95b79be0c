package dev.distlock;

/** The thread was interrupted while it waited. The guarded work has not run, and the interrupt flag is set. */
public class LockInterruptedException extends LockException {

    private static final long serialVersionUID = 1L;

    public LockInterruptedException(String lockName, InterruptedException cause) {
        super(lockName, "was not taken, because the waiting thread was interrupted.", cause);
    }

    public LockInterruptedException(RateLimit limit, InterruptedException cause) {
        super(limit, "let no call through, because the waiting thread was interrupted.", cause);
    }
}
