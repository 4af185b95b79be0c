package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.LockException;
import dev.distlock.LockMode;
import dev.distlock.LockOptions;
import java.time.Duration;
import java.util.Objects;

/**
 * What a caller asks of a lock, apart from its name and how long it will wait. Callers on equal terms can use each
 * other's grants. Times are nanoseconds.
 */
record Terms(int permits, boolean fair, long lease, long minHold, long maxHold) {

    /** Longer than any process lives, and short enough to add to a reading of the clock. */
    static final long FOREVER = Long.MAX_VALUE / 4;

    /** How much earlier than the store a holder gives up, for its timer to be late and its thread to be told. */
    private static final long NOTICE = MILLISECONDS.toNanos(100);

    static Terms of(LockOptions options, LockSettings settings) {
        return new Terms(
                options.mode() == LockMode.SHARED ? Claim.SHARED : options.permits(),
                options.fair(),
                nanos(Objects.requireNonNullElse(options.leaseTime(), settings.leaseTime())),
                nanos(options.minHoldTime()),
                options.maxHoldTime() == null ? FOREVER : nanos(options.maxHoldTime()));
    }

    static long nanos(Duration duration) {
        return Math.min(NANOSECONDS.convert(duration), FOREVER);
    }

    /** How much of a lease its holder may rely on: all but 1% for clock drift and the notice, and 75% at least. */
    static long reliable(long lease) {
        return lease - Math.min(lease / 4, lease / 100 + NOTICE);
    }

    /** Throws unless a thread that holds the name on these terms may take it again on the inner ones. */
    void checkReentry(String name, Terms inner) {
        if (permits == Claim.SHARED && inner.exclusive()) {
            throw new LockException(
                    name,
                    "is held by this thread for reading, and two readers that wait to write would wait for each other. "
                            + "Take the write side first, or after the read side and its transaction have ended.");
        }
        if (Math.max(1, permits) != Math.max(1, inner.permits)) {
            throw inner.mismatch(name, Math.max(1, permits));
        }
    }

    LockException mismatch(String name, int permitsInUse) {
        return new LockException(
                name,
                "is in use with permits = " + permitsInUse + ", and this call asks for permits = "
                        + Math.max(1, permits) + ". Use one number for the name everywhere.");
    }

    boolean exclusive() {
        return permits == 1;
    }

    boolean boundedHold() {
        return minHold > 0 || maxHold < FOREVER;
    }

    /** The lease to ask for. It covers what is left of the minimum hold, and ends just past the maximum. */
    long leaseFor(long minLeft, long maxLeft) {
        return Math.min(Math.max(lease, minLeft), maxLeft + maxLeft / 99 + 2 * NOTICE);
    }
}
