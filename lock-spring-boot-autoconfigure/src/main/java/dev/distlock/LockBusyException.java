package dev.distlock;

/** Someone else still had the lock when the wait time was over. The guarded work has not run. */
public class LockBusyException extends LockException {

    private static final long serialVersionUID = 1L;

    private final String holder;

    public LockBusyException(String lockName, String holder, String problem) {
        super(lockName, problem);
        this.holder = holder;
    }

    /** Who had the lock, in words for a log. */
    public String getHolder() {
        return holder;
    }
}
