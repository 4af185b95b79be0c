package dev.distlock.shop.catalog;

import dev.distlock.LockTemplate;
import dev.distlock.LockingCacheManager;
import java.time.Duration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** An ordinary Redis cache, wrapped so that a miss takes a lock. A hit takes none. */
@Configuration(proxyBeanMethods = false)
@EnableCaching
class CacheConfiguration {

    @Bean
    CacheManager cacheManager(RedisConnectionFactory redis, LockTemplate locks) {
        RedisCacheManager caches = RedisCacheManager.builder(redis)
                .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofMinutes(10)))
                .build();
        return new LockingCacheManager(caches, locks);
    }
}
