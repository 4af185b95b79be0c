package dev.distlock;

/** What an annotated method does when someone else still has its lock after the wait time. */
public enum OnBusy {
    /** Throws {@link LockBusyException}. */
    THROW,

    /**
     * Returns without running. Only for methods whose result can be empty, such as {@code void}, {@code Optional} and
     * {@code Mono}.
     */
    SKIP
}
