package dev.distlock.bench.client;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Connects the peers that build on Spring Data Redis as Boot would: by one shared Lettuce connection. */
final class ConnectionFactories {

    private ConnectionFactories() {}

    static RedisConnectionFactory to(String url) {
        var factory = new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(url));
        factory.afterPropertiesSet();
        return factory;
    }
}
