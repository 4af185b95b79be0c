package dev.distlock.redis;

import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.api.sync.RedisCommands;
import org.junit.jupiter.api.AutoClose;

class StandaloneContractTest extends RedisContract {

    @AutoClose
    static final RedisServer redis = RedisServer.start();

    @Override
    public LockEngine client() {
        return fleet.client(redis.port());
    }

    @Override
    protected RedisCommands<String, String> primaryOf(String key) {
        return redis.commands();
    }
}
