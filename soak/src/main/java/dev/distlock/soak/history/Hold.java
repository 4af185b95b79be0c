package dev.distlock.soak.history;

import java.math.BigDecimal;

/**
 * One grant of one name, as its holder saw it. Times are {@link System#nanoTime()}, which is one clock for all the JVMs
 * of a Linux machine, or {@link #NEVER}.
 *
 * @param permits how many may hold the name on these terms, or {@link #SHARED}
 * @param askedAt read before the call
 * @param grantedAt read after it had returned
 * @param believedAt read before the last {@code isHeld()} that said true
 * @param doubtedAt read after an {@code isHeld()} that said false
 * @param toldAt read in the listener for its loss
 * @param closedAt read before {@code close()}
 */
public record Hold(
        String client,
        String name,
        int permits,
        long token,
        long askedAt,
        long grantedAt,
        long believedAt,
        long doubtedAt,
        long toldAt,
        long closedAt) {

    public static final long NEVER = Long.MAX_VALUE;
    public static final int SHARED = Integer.MAX_VALUE;

    /** Whether it is proved to have been held at {@code grantedAt}. A pause may have let it end before that reading. */
    boolean wasBelieved() {
        return believedAt != NEVER;
    }

    boolean isExclusive() {
        return permits == 1;
    }

    public boolean wasLost() {
        return toldAt != NEVER || doubtedAt != NEVER;
    }

    /** Until when a holder that never asks would have worked on. */
    long unawareUntil() {
        return Math.min(toldAt, closedAt);
    }

    @Override
    public String toString() {
        return "%s had %s (%s) with token %d: asked %s, granted %s, believed %s, doubted %s, told %s, closed %s"
                .formatted(
                        client,
                        name,
                        permits == SHARED ? "shared" : isExclusive() ? "exclusive" : permits + " permits",
                        token,
                        seconds(askedAt),
                        seconds(grantedAt),
                        seconds(believedAt),
                        seconds(doubtedAt),
                        seconds(toldAt),
                        seconds(closedAt));
    }

    /** A reading of the clock, as reports write it. */
    public static String seconds(long nanoTime) {
        return nanoTime == NEVER
                ? "never"
                : BigDecimal.valueOf(nanoTime / 1000, 6).toPlainString();
    }
}
