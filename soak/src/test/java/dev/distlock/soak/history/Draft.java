package dev.distlock.soak.history;

import java.util.concurrent.TimeUnit;

/** Builds a made-up hold, with times in seconds. */
final class Draft {

    private final long token;
    private final long granted;
    private final long believed;
    private String name = "name";
    private int permits = 1;
    private long asked;
    private long doubted = Hold.NEVER;
    private long told = Hold.NEVER;
    private long closed;

    Draft(long token, long granted, long believed) {
        this.token = token;
        this.granted = granted;
        this.believed = believed;
    }

    Draft of(String name) {
        this.name = name;
        return this;
    }

    Draft permits(int permits) {
        this.permits = permits;
        return this;
    }

    Draft asked(long asked) {
        this.asked = asked;
        return this;
    }

    Draft doubted(long doubted) {
        this.doubted = doubted;
        return this;
    }

    Draft told(long told) {
        this.told = told;
        return this;
    }

    Draft closed(long closed) {
        this.closed = closed;
        return this;
    }

    Hold build() {
        return new Hold(
                "client-" + token,
                name,
                permits,
                token,
                nanos(asked),
                nanos(granted),
                nanos(believed),
                nanos(doubted),
                nanos(told),
                nanos(closed));
    }

    /** The conversion saturates, so never stays never. */
    static long nanos(long seconds) {
        return TimeUnit.SECONDS.toNanos(seconds);
    }
}
