package dev.distlock;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs the method once for each key, across every application that shares the Redis. A duplicate waits for the first
 * call, and gets its result without running. A failure, a rollback or a crash leaves the key free for a retry.
 *
 * <p>The result is kept as JSON and read back as the declared return type. It is recorded once the method's
 * transaction, or its caller's, has committed. This comes after {@link RateLimited}, and before the lock.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface Idempotent {

    /** SpEL over the arguments. Calls with the same value are duplicates. A null or blank one is refused. */
    String key();

    /** Literal text that goes before the key. Defaults to the method's signature, which a refactoring changes. */
    String name() default "";

    /** How long the result is kept. Defaults to 24h. */
    String retention() default "";

    /** SpEL over the arguments. A duplicate with another value throws {@link IdempotencyConflictException}. */
    String fingerprint() default "";

    /**
     * How long a duplicate waits for a first call that is still running. Defaults to
     * {@code distributed-lock.wait-time}.
     */
    String waitTime() default "";

    /** How long a crashed first call keeps its key. Defaults to {@code distributed-lock.lease-time}. */
    String leaseTime() default "";

    /** SpEL over the arguments. When it is false, the method just runs. */
    String condition() default "";
}
