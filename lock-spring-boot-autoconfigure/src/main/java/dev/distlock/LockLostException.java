package dev.distlock;

/** The lock ended before its holder released it, so another may have held it under the same work. */
public class LockLostException extends LockException {

    private static final long serialVersionUID = 1L;

    public LockLostException(String lockName, String problem) {
        super(lockName, problem);
    }
}
