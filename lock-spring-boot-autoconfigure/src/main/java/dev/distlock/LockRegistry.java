package dev.distlock;

import java.util.concurrent.locks.Lock;

/** Gives distributed locks behind the JDK's interfaces. */
public interface LockRegistry {

    /**
     * A re-entrant lock that the locking thread owns. All objects for one name are the same lock, so there is no need
     * to keep one. It has no conditions.
     */
    Lock obtain(String name);
}
