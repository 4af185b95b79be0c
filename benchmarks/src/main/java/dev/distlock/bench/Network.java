package dev.distlock.bench;

/** What lies between the clients and Redis. {@link Testbed} builds it. */
enum Network {
    LOOPBACK("loopback"),
    ONE_MS("1 ms");

    final String label;

    Network(String label) {
        this.label = label;
    }
}
