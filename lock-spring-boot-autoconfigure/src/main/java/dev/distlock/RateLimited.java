package dev.distlock;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets the method run no more than {@link #limit} times in any window of {@link #period}, across every application
 * that shares the Redis. A call over the limit throws {@link RateLimitExceededException}, and uses nothing up.
 *
 * <p>It stands wherever {@link DistributedLock} may, and comes before {@link Idempotent} and the lock.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface RateLimited {

    /** How many calls a window may have. */
    int limit();

    /** The length of the window, such as {@code 1s} or {@code PT1M}. Placeholders resolve. */
    String period();

    /** SpEL over the arguments. Each value has an allowance of its own. */
    String key() default "";

    /** Literal text that goes before the key. Methods with one name share a limit; by default each has its own. */
    String name() default "";

    /** How long a call may wait for its turn. By default it does not. */
    String waitTime() default "";

    /** SpEL over the arguments. When it is false, the call is not counted. */
    String condition() default "";
}
