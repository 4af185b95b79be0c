package dev.distlock.core;

/** Hears of one call: either {@link #refused}, or {@link #granted} and then {@link #released}. */
public interface Probe {

    Probe NONE = new Probe() {};

    default void granted() {}

    default void refused(Throwable failure) {}

    /** Also when a lock is lost. Only an idempotent call that leaves its result is {@code recorded}. */
    default void released(boolean recorded) {}

    // These come for each of the call's names.

    default void renewed(boolean confirmed) {}

    default void lost() {}

    default void heldLong() {}

    default void releaseFailed() {}
}
