package dev.distlock.redlock;

import static dev.distlock.core.Fleet.NO_GRACE;
import static dev.distlock.core.Fleet.await;

import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.StoreContract;
import dev.distlock.harness.RedisServer;
import dev.distlock.redis.RedisContract;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.extension.RegisterExtension;

class RedlockContractTest implements StoreContract {

    static final List<RedisServer> servers =
            Stream.generate(RedisServer::start).limit(5).toList();

    @RegisterExtension
    final Fleet fleet = new Fleet();

    private final String name = UUID.randomUUID().toString();

    @AfterAll
    static void stop() {
        servers.forEach(RedisServer::close);
    }

    @Override
    public LockEngine client() {
        return fleet.client(new RedlockStore(
                servers.stream()
                        .map(server -> Fleet.store(server.port(), NO_GRACE))
                        .toList(),
                0));
    }

    @Override
    public boolean hasOneQueue() {
        return false;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void awaitWaiters(String name, int count) {
        await().until(() -> servers.stream()
                        .filter(server -> RedisContract.waiters(server.commands(), name) == count)
                        .count()
                >= 3);
    }

    @Override
    public void forget(String name) {
        servers.forEach(server -> server.commands().del("lock:" + name));
    }
}
