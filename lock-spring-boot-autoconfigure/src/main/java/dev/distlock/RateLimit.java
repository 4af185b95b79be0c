package dev.distlock;

import java.time.Duration;
import org.springframework.util.Assert;

/**
 * An allowance of calls, and how long a caller will wait for its turn.
 *
 * @param name any text that a lock could be named with. One name has a separate allowance for each period.
 * @param limit the most calls in any window of the period
 */
public record RateLimit(String name, int limit, Duration period, Duration waitTime, String tag) {

    private static final Duration LONGEST = Duration.ofDays(3650);

    /** Throws {@link IllegalArgumentException} for what could never work. */
    public RateLimit {
        LockRequest.checked(name);
        LockRequest.checked(tag);
        Assert.isTrue(limit >= 1, "A limit must be 1 or more. To refuse every call, do so in your own code.");
        Assert.isTrue(
                period.compareTo(Duration.ofMillis(1)) >= 0 && period.compareTo(LONGEST) <= 0,
                "A period must be from 1ms to 3650d. Write it like 1s or 1m.");
        Assert.isTrue(!waitTime.isNegative(), "A wait time cannot be negative. Use 0s to try once.");
        waitTime = waitTime.compareTo(LONGEST) > 0 ? LONGEST : waitTime;
    }

    /** A limit for callers that do not wait. */
    public static RateLimit of(String name, int limit, Duration period) {
        return new RateLimit(name, limit, period, Duration.ZERO, LockRequest.UNTAGGED);
    }

    /** The same limit, for a caller that waits if its turn comes within this time. */
    public RateLimit waitTime(Duration time) {
        return new RateLimit(name, limit, period, time, tag);
    }

    /** What meters call it. Use a constant, never a key. */
    public RateLimit tag(String constant) {
        return new RateLimit(name, limit, period, waitTime, constant);
    }
}
