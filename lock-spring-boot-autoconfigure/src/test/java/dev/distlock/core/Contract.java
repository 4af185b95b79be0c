package dev.distlock.core;

/** What a store gives the suites that every store must pass. */
public interface Contract {

    /** Another application on the same store. */
    LockEngine client();

    /** A name that only this test uses. */
    String name();

    /** Returns once that many claims are queued for the name in the store. */
    void awaitWaiters(String name, int count);

    /** Makes the store lose the name's holders behind their backs. */
    void forget(String name);

    /** Whether it has semaphores and fair locks. */
    default boolean hasOneQueue() {
        return true;
    }
}
