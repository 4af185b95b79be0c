package dev.distlock.bench;

import java.time.Duration;

/** How long each part of the benchmark lasts, and whether the aftermath of a run is waited out. */
record Pace(Duration warmUp, Duration leadIn, Duration run, int rounds, boolean settles) {

    boolean isValid() {
        return !warmUp.isNegative() && run.toMillis() > 0 && rounds > 0;
    }
}
