package dev.distlock.core;

import dev.distlock.LockHandle;

/** The locks that a thread is inside. */
public final class Scope {
    private Scope() {}

    public static LockHandle currentHandle() {
        throw new IllegalStateException("This thread is inside no lock.");
    }
}
