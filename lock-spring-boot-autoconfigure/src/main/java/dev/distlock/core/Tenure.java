package dev.distlock.core;

/**
 * One server's unbroken time as the authority on its locks. A restart or a failover ends it, and the successor may
 * have forgotten its grants. Any thread may ask.
 */
public interface Tenure {

    /** For a store that cannot forget. */
    Tenure ENDLESS = new Tenure() {
        @Override
        public boolean vouchesAt(long nanoTime) {
            return true;
        }

        @Override
        public boolean hasEnded() {
            return false;
        }
    };

    /** Whether it is certain that no successor is granting locks at this time. */
    boolean vouchesAt(long nanoTime);

    /** Whether a successor is known, from which holders must take their locks back. */
    boolean hasEnded();
}
