package dev.distlock.bench.client;

import java.util.List;
import java.util.concurrent.locks.Lock;
import org.redisson.Redisson;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's Redlock, over a client with its defaults for each server. Locking with no lease time turns renewal on. */
final class RedissonRedLockPeer implements Client {

    private final List<RedissonClient> nodes;

    RedissonRedLockPeer(List<String> urls) {
        nodes = urls.stream().map(RedissonRedLockPeer::connect).toList();
    }

    @Override
    public Guard guard(Primitive primitive) {
        return Guard.of(this::redLock);
    }

    @SuppressWarnings("deprecation") // getRedLock refuses to make one, but the class still works.
    private Lock redLock(Claim claim) {
        return new RedissonRedLock(
                nodes.stream().map(node -> node.getLock(claim.name())).toArray(RLock[]::new));
    }

    private static RedissonClient connect(String url) {
        Config config = new Config();
        config.useSingleServer().setAddress(url);
        return Redisson.create(config);
    }
}
