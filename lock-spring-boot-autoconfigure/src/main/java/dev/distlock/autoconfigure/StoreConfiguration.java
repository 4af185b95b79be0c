package dev.distlock.autoconfigure;

import dev.distlock.autoconfigure.DistributedLockProperties.Backend;
import dev.distlock.core.LockStore;
import dev.distlock.local.LocalLockStore;
import dev.distlock.redis.RedisAddress;
import dev.distlock.redis.RedisLockStore;
import dev.distlock.redlock.RedlockStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.StringUtils;

/**
 * Keeps locks in the application's Redis, in the one at {@code distributed-lock.redis.url}, in a majority of servers,
 * or in memory.
 */
@Configuration(proxyBeanMethods = false)
class StoreConfiguration {

    private static final Log log = LogFactory.getLog(StoreConfiguration.class);

    @Bean(destroyMethod = "") // The engine closes it.
    @ConditionalOnMissingBean
    LockStore distlockStore(DistributedLockProperties properties, ObjectProvider<RedisConnectionFactory> factories) {
        if (properties.backend() == Backend.REDIS
                && !properties.redlock().nodes().isEmpty()) {
            log.warn("distributed-lock.redlock.nodes has no effect. Set distributed-lock.backend to redlock.");
        }
        return switch (properties.backend()) {
            case REDIS -> inRedis(properties, factories);
            case REDLOCK -> inMajority(properties);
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
        RedisAddress address =
                StringUtils.hasText(url) ? addressAt(url, "distributed-lock.redis.url") : addressOf(factories);
        return new RedisLockStore(address, properties.redisSettings());
    }

    private static LockStore inMajority(DistributedLockProperties properties) {
        List<RedisAddress> nodes = new ArrayList<>();
        for (String url : properties.redlock().nodes()) {
            RedisAddress node = addressAt(url, "Entry " + (nodes.size() + 1) + " of distributed-lock.redlock.nodes");
            for (int earlier = 0; earlier < nodes.size(); earlier++) {
                if (node.isSameServerAs(nodes.get(earlier))) {
                    throw new IllegalArgumentException(RedlockStore.sameServer(earlier, nodes.size()));
                }
            }
            nodes.add(node);
        }
        // By address, so that instances which list the nodes in different orders agree.
        int home = IntStream.range(0, nodes.size())
                .boxed()
                .min(Comparator.comparing(index -> nodes.get(index).toString(), String.CASE_INSENSITIVE_ORDER))
                .orElse(0);
        LockStore store = new RedlockStore(
                nodes.stream()
                        .<LockStore>map(node -> new RedisLockStore(node, properties.redisSettings()))
                        .toList(),
                home);
        log.info("Locks and leaders need a majority of the Redlock nodes. Rate limits and idempotent calls live on "
                + nodes.get(home) + " alone, the node whose address sorts first, and fail while it is down.");
        return store;
    }

    @SuppressWarnings("UnusedException") // A parser's message quotes the URL, password and all.
    private static RedisAddress addressAt(String url, String property) {
        try {
            return RedisAddress.of(url.strip());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(property + " is no Redis URL. Write it like "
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
