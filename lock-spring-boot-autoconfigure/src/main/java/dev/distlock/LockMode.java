package dev.distlock;

/** Which side of a name a holder takes. */
public enum LockMode {
    /** The write side: nobody else holds the name. */
    EXCLUSIVE,

    /** The read side: any number hold the name, but none beside a writer, and none ahead of one that waits. */
    SHARED
}
