package dev.distlock.bench;

import java.time.Duration;

/** Who calls, for which names, and what they do once inside. */
record Shape(Callers callers, Names names, Duration work) {

    static final Shape SPREAD = of(1, 64, 1_000_000);
    static final Shape HOT = of(4, 8, 1).working(Duration.ofNanos(20_000));

    /** More than one call in flight for a thread takes an asynchronous interface. */
    record Callers(int clients, int threadsPerClient, int callsPerThread) {
        int total() {
            return clients * threadsPerClient * callsPerThread;
        }
    }

    static Shape of(int clients, int threadsPerClient, int names) {
        return new Shape(new Callers(clients, threadsPerClient, 1), Names.even(names), Duration.ZERO);
    }

    Shape by(int clients, int threadsPerClient) {
        return new Shape(new Callers(clients, threadsPerClient, 1), names, work);
    }

    Shape inFlight(int threadsPerClient, int callsPerThread) {
        return new Shape(new Callers(callers.clients(), threadsPerClient, callsPerThread), names, work);
    }

    Shape on(Names others) {
        return new Shape(callers, others, work);
    }

    Shape working(Duration time) {
        return new Shape(callers, names, time);
    }
}
