package dev.distlock.bench.client;

import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;

/** A bare {@code SET NX PX} and {@code DEL}: no safe lock, but the least that two round trips can cost. */
public final class FloorClient implements Client {

    private static final SetArgs IF_FREE = SetArgs.Builder.nx().px(30_000);

    private final RedisCommands<String, String> redis;

    public FloorClient(String url) {
        redis = RedisClient.create(url).connect().sync();
    }

    @Override
    public Guard guard(Primitive primitive) {
        return (claim, body) -> {
            String name = claim.name();
            while (redis.set(name, "held", IF_FREE) == null) {
                // Two threads drew the same name, which is too rare to need a better wait.
            }
            body.run();
            redis.del(name);
        };
    }
}
