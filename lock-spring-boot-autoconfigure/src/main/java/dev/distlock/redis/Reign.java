package dev.distlock.redis;

import dev.distlock.core.Tenure;
import java.time.Duration;

/**
 * The tenure of one primary. A successor grants nothing in its first {@code restart-grace}, and cannot have begun
 * before this primary was last proved to be in charge, so its grants are safe for that long after each proof.
 *
 * <p>Only the event loop changes it.
 */
final class Reign implements Tenure {

    /** Two ticks to notice, and time to tell the holders. */
    private static final long NOTICE = Link.TICK.multipliedBy(3).toNanos();

    private final long grace;
    private final long graceEndsAt;
    private volatile long provedAt;
    private volatile boolean ended;
    private int ticksInDoubt;

    Reign(Duration grace, long graceEndsAt, long provedAt) {
        this.grace = grace.toNanos();
        this.graceEndsAt = graceEndsAt;
        this.provedAt = provedAt;
    }

    @Override
    public boolean vouchesAt(long nanoTime) {
        return grace == 0 || nanoTime - provedAt < grace - NOTICE;
    }

    @Override
    public boolean hasEnded() {
        // With no grace there is no time in which a lock could be taken back safely.
        return ended && grace > 0;
    }

    void prove(long nanoTime) {
        if (nanoTime - provedAt > 0) {
            provedAt = nanoTime;
        }
    }

    void end() {
        ended = true;
    }

    long graceLeft(long now) {
        return graceEndsAt - now;
    }

    /**
     * Says, once, that holders must be told. The first tick in doubt is let pass: after a pause of this JVM the next
     * beat brings a new proof, and holders that did not look in between have lost nothing.
     */
    boolean tickAndLapse(long now) {
        ticksInDoubt = vouchesAt(now) ? 0 : ticksInDoubt + 1;
        return ticksInDoubt == 2;
    }

    /** Whether no holder can depend on it any more. */
    boolean isOver() {
        return ended && (grace == 0 || ticksInDoubt >= 2);
    }
}
