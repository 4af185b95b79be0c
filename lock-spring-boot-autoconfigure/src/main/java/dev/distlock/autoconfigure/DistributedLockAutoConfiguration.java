package dev.distlock.autoconfigure;

import dev.distlock.aop.LockedBeanCheck;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/**
 * Sets up locks on the application's Redis. Every bean's name begins with {@code distlock}, because Spring Integration
 * and lock4j have taken the obvious ones.
 */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration"
        })
@EnableConfigurationProperties(DistributedLockProperties.class)
public final class DistributedLockAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    static LockedBeanCheck distlockDisabledCheck() {
        return LockedBeanCheck.refusingAll("It would run unlocked, because distributed-lock.enabled is not true. "
                + "Remove that property, or the annotation.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty(name = "distributed-lock.enabled", matchIfMissing = true)
    @Import({
        StoreConfiguration.class,
        ObserverConfiguration.class,
        EngineConfiguration.class,
        LeaderConfiguration.class,
        AdminConfiguration.class,
        ActuatorConfiguration.class,
        AspectConfiguration.class
    })
    static class Enabled {}
}
