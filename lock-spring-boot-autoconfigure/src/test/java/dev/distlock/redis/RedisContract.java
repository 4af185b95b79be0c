package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;

import dev.distlock.core.Fleet;
import dev.distlock.core.StoreContract;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.UUID;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The suites of every store, on some deployment of Redis. */
public abstract class RedisContract implements StoreContract {

    @RegisterExtension
    protected final Fleet fleet = new Fleet();

    private final String name = UUID.randomUUID().toString();

    protected abstract RedisCommands<String, String> primaryOf(String key);

    @Override
    public String name() {
        return name;
    }

    @Override
    public void awaitWaiters(String name, int count) {
        await().until(() -> waiters(primaryOf("lock:" + name), name) == count);
    }

    @Override
    public void forget(String name) {
        primaryOf("lock:" + name).del("lock:" + name);
    }

    public static long waiters(RedisCommands<String, String> redis, String name) {
        return redis.hvals("lock:" + name).stream()
                .filter(entry -> entry.startsWith("w "))
                .count();
    }
}
