package dev.distlock;

import java.time.Duration;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/** A call was over its rate limit. It has not run, and has used nothing up. */
public class RateLimitExceededException extends LockException {

    private static final long serialVersionUID = 1L;

    private final Duration retryAfter;

    public RateLimitExceededException(RateLimit limit, Duration retryAfter) {
        super(
                limit,
                "of " + limit.limit() + " in " + text(limit.period()) + " is used up. Come back in " + text(retryAfter)
                        + ", or raise waitTime.",
                null);
        this.retryAfter = retryAfter;
    }

    /** How long until the limit has room, unless other callers take that first. */
    public Duration getRetryAfter() {
        return retryAfter;
    }

    private static String text(Duration time) {
        return DurationFormatterUtils.print(time, DurationFormat.Style.COMPOSITE);
    }
}
