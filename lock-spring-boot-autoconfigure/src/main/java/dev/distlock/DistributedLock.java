package dev.distlock;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs the method only while it holds a lock, across every application that shares the Redis.
 *
 * <p>The lock is taken before the method's transaction begins, and released after that transaction, or the caller's,
 * has ended. Its name is {@code name:key}, or the one of the two that is given, or {@code <class>#<method>} with
 * neither. Inside the method, {@link LockHandle#current()} gives the handle.
 *
 * <p>On a class or an interface it applies to each method that the type or a subtype declares, unless the method has an
 * annotation of its own. Private and static methods, those of {@code Object} and lifecycle callbacks take no lock.
 *
 * <p>Several annotations on one method take their locks all or none, in an order that cannot deadlock. Each has its own
 * condition and terms, and the one whose lock was busy says what happens then.
 *
 * <p>Properties under {@code distributed-lock.locks.<name>} override the times, {@code fair} and {@code permits}.
 * Durations are written as Spring Boot writes them: {@code 500ms}, {@code 5s}, {@code PT1M}, {@code ${my.wait}}.
 */
@Documented
@Repeatable(DistributedLocks.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface DistributedLock {

    /**
     * SpEL over the arguments, as in {@code @Cacheable}. A collection or array takes one lock for each distinct
     * element, all or none, up to 10,000. A null, blank or empty result is refused.
     */
    String key() default "";

    /** Literal text that goes before the key. Placeholders resolve. */
    String name() default "";

    /** How long to wait; {@code 0s} tries once. Defaults to {@code distributed-lock.wait-time}, which is 10s. */
    String waitTime() default "";

    /**
     * How long the lock outlives a dead holder. A live holder renews it every third of this. Defaults to
     * {@code distributed-lock.lease-time}, which is 30s.
     */
    String leaseTime() default "";

    /** The lock stays taken at least this long, even if the method returns sooner. The caller does not wait for it. */
    String minHoldTime() default "";

    /** Renewal stops, and the holder loses the lock, after this long. By default there is no limit. */
    String maxHoldTime() default "";

    /** Whether to grant the lock in strict order of arrival across all processes. */
    boolean fair() default false;

    /** The write or the read side of the name. */
    LockMode mode() default LockMode.EXCLUSIVE;

    /** How many may hold the lock at once. Every user of the name must give the same number. */
    int permits() default 1;

    /** What to do when the lock is still busy after the wait time. */
    OnBusy onBusy() default OnBusy.THROW;

    /**
     * A method of the same bean to call instead when this lock is busy; never for a nested lock, or an outage. It has
     * the same parameters and, if it likes, a last {@link LockBusyException}.
     */
    String fallback() default "";

    /** SpEL over the arguments. When it is false, the method runs with no lock. */
    String condition() default "";
}
