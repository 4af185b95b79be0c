package dev.distlock.autoconfigure;

import dev.distlock.LockRequest;
import dev.distlock.core.LockSettings;
import dev.distlock.redis.RedisSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of distributed locks. None is required.
 *
 * @param enabled Whether to set up locks. When false, a bean that uses the annotation fails at start-up.
 * @param backend Where locks are kept. "local" holds them in this JVM only, for tests, and is never a fallback.
 * @param keyPrefix Text before a lock's name in its Redis key. May be empty.
 * @param waitTime How long a call waits for a lock, unless it says otherwise. Zero tries once.
 * @param leaseTime How long a lock outlives a dead holder, unless the call says otherwise.
 * @param interruptOnLoss Whether to interrupt a guarded body that has lost its lock.
 * @param longHold How long a lock with no maxHoldTime is held before one line is logged. Zero for never.
 * @param checkSelfInvocation Whether start-up fails for a bean that calls its own annotated method, past the lock.
 * @param replicaAcks Number of replicas that must have a grant before it counts, or "auto": one if the primary has any.
 * @param restartGrace How long a restarted or promoted primary grants nothing new, so that holders can take their locks
 *     back. Zero, or at least one second.
 * @param redis A Redis just for locks.
 * @param redlock The servers of the "redlock" backend.
 * @param locks Overrides for the annotations of one name, such as "stock.wait-time". There are wait-time, lease-time,
 *     min-hold-time, max-hold-time, fair and permits.
 */
@ConfigurationProperties(prefix = DistributedLockProperties.PREFIX, ignoreUnknownFields = false)
public record DistributedLockProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("redis") Backend backend,
        @DefaultValue("lock:") String keyPrefix,
        @DefaultValue("10s") Duration waitTime,
        @DefaultValue("30s") Duration leaseTime,
        @DefaultValue("true") boolean interruptOnLoss,
        @DefaultValue("5m") Duration longHold,
        @DefaultValue("true") boolean checkSelfInvocation,
        @DefaultValue("auto") String replicaAcks,
        @DefaultValue("3s") Duration restartGrace,
        @DefaultValue Redis redis,
        @DefaultValue Redlock redlock,
        // Only declared here. The annotations are parsed before properties are bound, and read these for themselves.
        @DefaultValue Map<String, String> locks) {

    static final String PREFIX = "distributed-lock";

    public DistributedLockProperties {
        LockRequest trial = LockRequest.of("trial");
        check("wait-time", () -> trial.waitTime(waitTime));
        check("lease-time", () -> trial.leaseTime(leaseTime));
        check("replica-acks", () -> parseAcks(replicaAcks));
        check("restart-grace", () -> new RedisSettings("", OptionalInt.empty(), restartGrace));
    }

    LockSettings lockSettings(String applicationName) {
        return new LockSettings(waitTime, leaseTime, interruptOnLoss, longHold, applicationName);
    }

    RedisSettings redisSettings() {
        return new RedisSettings(keyPrefix, parseAcks(replicaAcks), restartGrace);
    }

    private static OptionalInt parseAcks(String text) {
        String acks = text.strip();
        if (acks.equalsIgnoreCase("auto")) {
            return OptionalInt.empty();
        }
        if (!acks.matches("\\d{1,9}")) {
            throw new IllegalArgumentException("'" + text + "' is no count of replicas. Use auto, or 0 or more.");
        }
        return OptionalInt.of(Integer.parseInt(acks));
    }

    @SuppressWarnings("UnusedException") // Boot reports the root cause alone, so that has to name the property.
    private static void check(String property, Supplier<?> use) {
        try {
            var unused = use.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(PREFIX + "." + property + " is not valid. " + e.getMessage());
        }
    }

    /** Where locks are kept. */
    public enum Backend {
        /** In Redis, for every application that shares it. */
        REDIS,

        /** In a majority of independent Redis servers. */
        REDLOCK,

        /** In memory, for this JVM only. */
        LOCAL
    }

    /**
     * A Redis just for locks.
     *
     * @param url URL of a Redis to use for locks instead of the application's, such as redis://user:password@host:6379.
     */
    public record Redis(@Nullable String url) {

        /** Leaves out the URL, which may hold a password. */
        @Override
        public String toString() {
            return "Redis[url=" + (url == null ? "none" : "hidden") + "]";
        }
    }

    /**
     * The servers of the "redlock" backend.
     *
     * @param nodes URLs of three or more independent Redis servers, such as redis://user:password@host:6379.
     */
    public record Redlock(@DefaultValue List<String> nodes) {

        /** Leaves out the URLs, which may hold passwords. */
        @Override
        public String toString() {
            return "Redlock[" + nodes.size() + " nodes]";
        }
    }
}
