package dev.distlock;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which lock to take and on what terms. It is immutable, and valid once built: each method throws
 * {@link IllegalArgumentException} for what could never work.
 */
public final class LockRequest {

    private static final int MAX_NAME_BYTES = 4096;
    private static final String RESERVED = "~distlock:";
    private static final Duration MIN_LEASE = Duration.ofMillis(100);
    private static final Duration MAX_LEASE = Duration.ofDays(3650);

    private final List<String> names;
    private final @Nullable Duration waitTime;
    private final @Nullable Duration leaseTime;

    private LockRequest(List<String> names, @Nullable Duration waitTime, @Nullable Duration leaseTime) {
        this.names = names;
        this.waitTime = waitTime;
        this.leaseTime = leaseTime;
    }

    /** The exclusive lock of this name: any text of up to 4 KB that is not blank. */
    public static LockRequest of(String name) {
        return new LockRequest(List.of(checked(name)), null, null);
    }

    /** How long to wait. Zero tries once. */
    public LockRequest waitTime(Duration waitTime) {
        if (waitTime.isNegative()) {
            throw new IllegalArgumentException("A wait time cannot be negative. Use 0s to try once.");
        }
        return new LockRequest(names, waitTime, leaseTime);
    }

    /** How long the lock outlives a dead holder: at least 100 ms. A live holder renews it every third of this. */
    public LockRequest leaseTime(Duration leaseTime) {
        if (leaseTime.compareTo(MIN_LEASE) < 0 || leaseTime.compareTo(MAX_LEASE) > 0) {
            throw new IllegalArgumentException("A lease time must be from 100ms to 3650d. Leave it out for the "
                    + "default; a live holder renews its lease whatever the length.");
        }
        return new LockRequest(names, waitTime, leaseTime);
    }

    public List<String> getNames() {
        return names;
    }

    /** Null stands for {@code distributed-lock.wait-time}. */
    public @Nullable Duration getWaitTime() {
        return waitTime;
    }

    /** Null stands for {@code distributed-lock.lease-time}. */
    public @Nullable Duration getLeaseTime() {
        return leaseTime;
    }

    private static String checked(@Nullable String name) {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException(
                    "A lock's name cannot be null or blank. Give the text that identifies what it guards.");
        }
        // A char takes three bytes at most, so most names need no encoding to pass.
        if (name.length() > MAX_NAME_BYTES
                || (name.length() * 3 > MAX_NAME_BYTES
                        && name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES)) {
            throw new IllegalArgumentException("A lock's name cannot be over 4 KB. Use an id, or a hash of the text.");
        }
        if (name.startsWith(RESERVED)) {
            throw new IllegalArgumentException(
                    "Names that begin with '" + RESERVED + "' are the library's own. Put a name before the key.");
        }
        return name;
    }
}
