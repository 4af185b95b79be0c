package dev.distlock.bench;

import static dev.distlock.bench.client.Primitive.EXCLUSIVE;

import dev.distlock.bench.client.Primitive;
import java.util.Locale;

/** A shape of load. Each cycle draws one of the names at random. */
enum Scenario {
    SOLO(EXCLUSIVE, 1, 1, 1_000_000, 0),
    SPREAD(EXCLUSIVE, 1, 64, 1_000_000, 0),
    HOT(EXCLUSIVE, 4, 8, 1, 20),
    RELAY(EXCLUSIVE, 4, 1, 1, 0);

    final Primitive primitive;
    final int clients;
    final int threadsPerClient;
    final int names;
    final int workMicros;

    Scenario(Primitive primitive, int clients, int threadsPerClient, int names, int workMicros) {
        this.primitive = primitive;
        this.clients = clients;
        this.threadsPerClient = threadsPerClient;
        this.names = names;
        this.workMicros = workMicros;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
