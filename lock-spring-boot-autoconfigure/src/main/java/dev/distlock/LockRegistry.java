package dev.distlock;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/** Gives distributed locks behind the JDK's interfaces. */
public interface LockRegistry {

    /**
     * A re-entrant lock that the locking thread owns. All objects for one name are the same lock, so there is no need
     * to keep one. It has no conditions.
     */
    Lock obtain(String name);

    /**
     * Both sides of a name; the write side is {@link #obtain}'s lock. A writer may take the read side, and keeps
     * others out until it has unlocked both. A reader that asks for the write side gets a {@link LockException}.
     */
    ReadWriteLock obtainReadWrite(String name);
}
