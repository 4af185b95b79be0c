package dev.distlock.bench;

import java.util.Locale;

/** A column of the report. */
enum Metric {
    RATE("cycles/s", "%,.0f"),
    P99_WAIT("p99 wait (ms)", "%,.2f"),
    LONGEST_WAIT("longest wait (ms)", "%,.1f"),
    REDIS_CPU("Redis CPU (µs/cycle)", "%,.1f");

    final String label;
    private final String pattern;

    Metric(String label, String pattern) {
        this.label = label;
        this.pattern = pattern;
    }

    double of(Figures figures) {
        return switch (this) {
            case RATE -> figures.cyclesPerSecond();
            case P99_WAIT -> figures.p99WaitMillis();
            case LONGEST_WAIT -> figures.longestWaitMillis();
            case REDIS_CPU -> figures.redisMicrosPerCycle();
        };
    }

    boolean higherIsBetter() {
        return this == RATE;
    }

    String format(double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
