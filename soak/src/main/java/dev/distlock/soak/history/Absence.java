package dev.distlock.soak.history;

import java.util.concurrent.TimeUnit;

/** A time in which a client could be told nothing: it was paused, or it stalled. One that was killed is away until {@link Hold#NEVER}. */
public record Absence(String client, long from, long until) {

    /** How soon after it resumes a holder must have been told. */
    private static final long AT_ONCE = TimeUnit.SECONDS.toNanos(1);

    /** Whether it explains why the holder had not been told by that time. */
    boolean excuses(Hold hold, long time) {
        return client.equals(hold.client())
                && from <= time
                && (until == Hold.NEVER || hold.unawareUntil() <= until + AT_ONCE);
    }
}
