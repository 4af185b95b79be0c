package dev.distlock.bench.client;

/** One application's use of a library, on connections of its own. It lasts as long as its JVM. */
public interface Client {

    Guard guard(Primitive primitive);
}
