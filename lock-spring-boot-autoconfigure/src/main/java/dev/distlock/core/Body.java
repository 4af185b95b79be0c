package dev.distlock.core;

/**
 * A thread's stay inside a lock: a callback, or the code between {@code lock()} and {@code unlock()}. Only
 * {@link #interrupt()} and {@link #isAlive()} are for other threads.
 */
final class Body {

    final Handle handle;

    private final Scope scope;
    private final Thread thread = Thread.currentThread();
    private final boolean interruptOnLoss;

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

    synchronized void endCommit() {
        committing = false;
        if (interruptDue) {
            interrupt();
        }
    }

    synchronized void repeatInterrupt() {
        if (interruptDue) {
            interrupted = false;
            interrupt();
        }
    }

    /** Leaves the lock, and throws as {@link Handle#close()} does. */
    void exit() {
        leave();
        handle.close();
    }

    /** Leaves the lock to work that goes on elsewhere, and that may outlive this thread. */
    void stepOut() {
        leave();
        handle.guard(null);
    }

    private void leave() {
        boolean cleared;
        synchronized (this) {
            over = true;
            cleared = interrupted && Thread.interrupted();
        }
        scope.exit(this);
        if (cleared) {
            scope.repeatInterrupts();
        }
    }
}
