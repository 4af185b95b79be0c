package dev.distlock.bench.client;

/** A kind of lock. A client that has them all switches over these, so the compiler shows where to add a new one. */
public enum Primitive {
    EXCLUSIVE(1),
    FAIR(1),
    READ_WRITE(1),
    SEMAPHORE(5),
    MULTI(1);

    /** How many may hold a name at once, readers aside. */
    public final int permits;

    Primitive(int permits) {
        this.permits = permits;
    }
}
