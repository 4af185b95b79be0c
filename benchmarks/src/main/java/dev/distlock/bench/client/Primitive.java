package dev.distlock.bench.client;

/** A kind of lock or limit. A client that has them all switches over these, so the compiler shows where to add a new one. */
public enum Primitive {
    EXCLUSIVE(1),
    FAIR(1),
    READ_WRITE(1),
    SEMAPHORE(5),
    MULTI(1),
    /** A rate limit that is too high to be reached. */
    LIMIT(1),
    /** A rate limit that refuses most calls. */
    LOW_LIMIT(1),
    /** The exclusive lock, through an annotation. The next three are its other interfaces. */
    ANNOTATED(1),
    JDK_LOCK(1),
    ASYNC(1),
    REACTIVE(1),
    ANNOTATED_LIMIT(1),
    ASYNC_LIMIT(1),
    /** Idempotent work under a key that is new. */
    FIRST_CALL(1),
    /** Idempotent work that is already done. */
    DUPLICATE_CALL(1);

    /** How many may hold a name at once, readers aside. */
    public final int permits;

    Primitive(int permits) {
        this.permits = permits;
    }

    public boolean isLimit() {
        return this == LIMIT || this == LOW_LIMIT || this == ANNOTATED_LIMIT || this == ASYNC_LIMIT;
    }

    public boolean isLock() {
        return !isLimit() && this != FIRST_CALL && this != DUPLICATE_CALL;
    }
}
