package dev.distlock.bench.client;

/** A kind of lock. Each client switches over these, so the compiler shows where a new one has to be added. */
public enum Primitive {
    EXCLUSIVE
}
