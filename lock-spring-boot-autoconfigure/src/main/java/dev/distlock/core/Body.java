package dev.distlock.core;

import dev.distlock.LockException;
import dev.distlock.LockLostException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * A thread's stay inside a lock: a callback, or the code between {@code lock()} and {@code unlock()}. Only
 * {@link #interrupt()} and {@link #isAlive()} are for other threads.
 */
final class Body {

    private static final Log log = LogFactory.getLog(Body.class);

    final Handle handle;

    private final Scope scope;
    private final Thread thread = Thread.currentThread();
    private final boolean interruptOnLoss;
    private boolean committed;

    // Guarded by this.
    private boolean over;
    private boolean committing;
    private boolean interruptDue;
    private boolean interrupted;

    Body(Handle handle, Scope scope, boolean interruptOnLoss) {
        this.handle = handle;
        this.scope = scope;
        this.interruptOnLoss = interruptOnLoss;
    }

    boolean isAlive() {
        return thread.isAlive();
    }

    synchronized boolean isOver() {
        return over;
    }

    synchronized void interrupt() {
        interruptDue = interruptOnLoss;
        // An interrupt can break off a commit that then succeeds. A flag that is set already is someone else's.
        if (interruptDue && !over && !committing && !interrupted && !thread.isInterrupted()) {
            interrupted = true;
            thread.interrupt();
        }
    }

    synchronized void beginCommit() {
        committing = true;
    }

    synchronized void endCommit(boolean wrote) {
        committed |= wrote && committing;
        committing = false;
        if (interruptDue) {
            interrupt();
        }
    }

    /** Leaves the lock, and throws if it was lost, unless the caller would then retry a committed transaction. */
    void exit() {
        synchronized (this) {
            over = true;
            if (interrupted) {
                Thread.interrupted();
            }
        }
        scope.exit(this);
        try {
            handle.close();
        } catch (LockLostException lost) {
            if (!committed) {
                throw lost;
            }
            String outcome = "was lost after its transaction had committed, so the call succeeds.";
            log.warn(new LockException(lost.getLockName(), outcome).getMessage());
        }
    }
}
