package dev.distlock.bench.client;

import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson with its defaults. Locking with no lease time is what turns its renewal on. */
public final class RedissonPeer implements Client {

    private final RedissonClient redisson;

    public RedissonPeer(String url) {
        Config config = new Config();
        config.useSingleServer().setAddress(url);
        redisson = Redisson.create(config);
    }

    @Override
    public Guard guard(Primitive primitive) {
        return switch (primitive) {
            case EXCLUSIVE -> Guard.of(redisson::getLock);
        };
    }
}
