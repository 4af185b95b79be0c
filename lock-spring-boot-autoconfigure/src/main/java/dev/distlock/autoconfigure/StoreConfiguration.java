package dev.distlock.autoconfigure;

import dev.distlock.core.LockStore;
import dev.distlock.local.LocalLockStore;
import dev.distlock.redis.RedisAddress;
import dev.distlock.redis.RedisLockStore;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.StringUtils;

/** Keeps locks in the application's Redis, in the one at {@code distributed-lock.redis.url}, or in memory. */
@Configuration(proxyBeanMethods = false)
class StoreConfiguration {

    private static final Log log = LogFactory.getLog(StoreConfiguration.class);

    @Bean(destroyMethod = "") // The engine closes it.
    @ConditionalOnMissingBean
    LockStore distlockStore(DistributedLockProperties properties, ObjectProvider<RedisConnectionFactory> factories) {
        return switch (properties.backend()) {
            case REDIS -> inRedis(properties, factories);
            case LOCAL -> inMemory(properties);
        };
    }

    private static LockStore inMemory(DistributedLockProperties properties) {
        log.warn("Locks hold in this JVM only, because distributed-lock.backend is local. "
                + "Remove that property wherever a second instance runs.");
        return new LocalLockStore(properties.keyPrefix());
    }

    private static LockStore inRedis(
            DistributedLockProperties properties, ObjectProvider<RedisConnectionFactory> factories) {
        String url = properties.redis().url();
        RedisAddress address = StringUtils.hasText(url) ? addressAt(url) : addressOf(factories);
        return new RedisLockStore(address, properties.redisSettings());
    }

    @SuppressWarnings("UnusedException") // A parser's message quotes the URL, password and all.
    private static RedisAddress addressAt(String url) {
        try {
            return RedisAddress.of(url.strip());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("distributed-lock.redis.url is no Redis URL. Write it like "
                    + "redis://user:password@host:6379, and percent-encode special characters in the password.");
        }
    }

    private static RedisAddress addressOf(ObjectProvider<RedisConnectionFactory> factories) {
        if (factories.getIfUnique() instanceof LettuceConnectionFactory lettuce) {
            return RedisAddress.of(lettuce);
        }
        throw new IllegalStateException("Locks cannot tell which Redis to use: the application has no single or "
                + "primary LettuceConnectionFactory (Jedis's and Redisson's factories will not do). "
                + "Set distributed-lock.redis.url, such as redis://host:6379, or add such a factory.");
    }
}
