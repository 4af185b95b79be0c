package dev.distlock.core;

/** How an acquire ends that finds a record in the lock's place. */
public final class Settled extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String record;

    Settled(String record) {
        super(null, null, false, false);
        this.record = record;
    }

    public String record() {
        return record;
    }
}
