package dev.distlock;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a {@link LockRequest} asks for one name, which make sense together.
 *
 * @param waitTime null for {@code distributed-lock.wait-time}
 * @param leaseTime null for {@code distributed-lock.lease-time}
 * @param maxHoldTime null for no limit
 */
public record LockOptions(
        @Nullable Duration waitTime,
        @Nullable Duration leaseTime,
        Duration minHoldTime,
        @Nullable Duration maxHoldTime,
        boolean fair,
        LockMode mode,
        int permits) {

    private static final Duration SHORTEST_LEASE = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(3650);

    static final LockOptions DEFAULT = new LockOptions(null, null, Duration.ZERO, null, false, LockMode.EXCLUSIVE, 1);

    public LockOptions {
        require(waitTime == null || !waitTime.isNegative(), "A wait time cannot be negative. Use 0s to try once.");
        require(
                isWithin(SHORTEST_LEASE, leaseTime),
                "A lease time must be from 100ms to 3650d. Leave it out for the default; a live holder renews its "
                        + "lease whatever the length.");
        require(
                isWithin(Duration.ZERO, minHoldTime),
                "A minimum hold time must be from 0s to 3650d. Leave it out for none.");
        require(
                isWithin(Duration.ofMillis(1), maxHoldTime),
                "A maximum hold time must be from 1ms to 3650d. Leave it out for none.");
        require(
                isWithin(minHoldTime, maxHoldTime),
                "The minimum hold time is above the maximum. Lower minHoldTime, or raise maxHoldTime.");
        require(permits >= 1, "A lock needs one permit at least. Use 1 for one holder at a time.");
        require(
                mode == LockMode.EXCLUSIVE || permits == 1,
                "A SHARED lock takes any number of holders, so permits mean nothing. Use one of the two.");
    }

    private static boolean isWithin(Duration least, @Nullable Duration time) {
        return time == null || (time.compareTo(least) >= 0 && time.compareTo(LONGEST) <= 0);
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
