package dev.distlock.redis;

import static dev.distlock.core.Fleet.NO_GRACE;

import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisCluster;
import io.lettuce.core.api.sync.RedisCommands;
import org.junit.jupiter.api.AutoClose;

class ClusterContractTest extends RedisContract {

    @AutoClose
    static final RedisCluster redis = RedisCluster.start(true);

    static final RedisAddress address = Fleet.addressOf(redis.properties());

    @Override
    public LockEngine client() {
        return fleet.client(new RedisLockStore(address, NO_GRACE));
    }

    @Override
    protected RedisCommands<String, String> primaryOf(String key) {
        return redis.primaryOf(key).commands();
    }
}
