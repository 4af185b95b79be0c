package dev.distlock;

import java.time.Duration;
import java.time.Instant;

/**
 * Whether a call may go ahead.
 *
 * @param turn the time, on Redis's clock, for which the call was counted, or would have been if it had waited
 * @param retryAfter zero for a call that is allowed; for any other, how long until the limit has room
 */
public record RateDecision(boolean allowed, Instant turn, Duration retryAfter) {

    /** Throws {@link RateLimitExceededException} for the limit that was asked, unless the call is allowed. */
    public void orThrow(RateLimit limit) {
        if (!allowed) {
            throw new RateLimitExceededException(limit, retryAfter);
        }
    }
}
