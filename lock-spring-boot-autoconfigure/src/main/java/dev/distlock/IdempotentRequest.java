package dev.distlock;

import java.lang.reflect.Type;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.util.Assert;

/**
 * Says which calls are duplicates of each other, and what their result is. It is immutable, and valid once built: each
 * method throws {@link IllegalArgumentException} for what could never work.
 *
 * @param <T> the result, which is read back from JSON as this type
 */
public final class IdempotentRequest<T> {

    private static final Duration LONGEST = Duration.ofDays(3650);

    private final LockRequest claim;
    private final Type resultType;
    private final Duration retention;
    private final @Nullable Object fingerprint;

    private IdempotentRequest(LockRequest claim, Type resultType, Duration retention, @Nullable Object fingerprint) {
        this.claim = claim;
        this.resultType = resultType;
        this.retention = retention;
        this.fingerprint = fingerprint;
    }

    /** The key is any text that a lock could be named with. {@code Void.class} keeps no result. */
    public static <T> IdempotentRequest<T> of(String key, Class<T> resultType) {
        return of(key, ParameterizedTypeReference.forType(resultType));
    }

    /** For a generic result, such as a list. */
    public static <T> IdempotentRequest<T> of(String key, ParameterizedTypeReference<T> resultType) {
        return new IdempotentRequest<>(LockRequest.of(key), resultType.getType(), Duration.ofHours(24), null);
    }

    /** How long the result is kept: 24 hours by default. */
    public IdempotentRequest<T> retention(Duration time) {
        Assert.isTrue(
                time.compareTo(Duration.ofMillis(1)) >= 0 && time.compareTo(LONGEST) <= 0,
                "A retention must be from 1ms to 3650d. Leave it out for 24h.");
        return new IdempotentRequest<>(claim, resultType, time, fingerprint);
    }

    /** What the call asks for. A duplicate whose fingerprint has other JSON is refused. Only a hash is kept. */
    public IdempotentRequest<T> fingerprint(Object arguments) {
        return new IdempotentRequest<>(claim, resultType, retention, arguments);
    }

    /** How long a duplicate waits for a first call that is still running. */
    public IdempotentRequest<T> waitTime(Duration time) {
        return new IdempotentRequest<>(claim.waitTime(time), resultType, retention, fingerprint);
    }

    /** How long a crashed first call keeps its key. */
    public IdempotentRequest<T> leaseTime(Duration time) {
        return new IdempotentRequest<>(claim.leaseTime(time), resultType, retention, fingerprint);
    }

    /** What meters call it. Use a constant, never a key. */
    public IdempotentRequest<T> tag(String constant) {
        return new IdempotentRequest<>(claim.tag(constant), resultType, retention, fingerprint);
    }

    public String getKey() {
        return claim.getNames().get(0);
    }

    /** The key and the times on which a first call holds it while it runs. */
    public LockRequest getClaim() {
        return claim;
    }

    public Type getResultType() {
        return resultType;
    }

    public Duration getRetention() {
        return retention;
    }

    public @Nullable Object getFingerprint() {
        return fingerprint;
    }
}
