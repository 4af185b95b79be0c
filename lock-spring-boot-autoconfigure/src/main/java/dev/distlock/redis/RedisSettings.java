package dev.distlock.redis;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * How locks are kept on one Redis deployment.
 *
 * @param replicaAcks replicas that must have a grant before it counts; empty for one if the primary has any
 * @param restartGrace how long a restarted or promoted primary grants nothing new
 */
public record RedisSettings(String keyPrefix, OptionalInt replicaAcks, Duration restartGrace) {

    public RedisSettings {
        if (!restartGrace.isZero() && restartGrace.compareTo(Duration.ofSeconds(1)) < 0) {
            throw new IllegalArgumentException("The restart grace must be at least 1s, since holders give up when they "
                    + "are out of touch for that long. Use 0s to turn it off.");
        }
        if (restartGrace.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    "The restart grace must be at most 1h, since no lock is granted for that long after a restart.");
        }
    }
}
