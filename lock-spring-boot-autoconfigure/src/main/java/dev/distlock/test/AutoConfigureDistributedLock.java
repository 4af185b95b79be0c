package dev.distlock.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Import;

/**
 * Makes {@code @DistributedLock}, {@code LockTemplate} and the HTTP statuses work in a slice test, with no Redis. The
 * locks are in this JVM, whatever {@code distributed-lock.backend} says.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ImportAutoConfiguration
@Import(LocalBackend.class)
public @interface AutoConfigureDistributedLock {}
