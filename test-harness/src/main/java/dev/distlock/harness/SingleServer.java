package dev.distlock.harness;

import java.util.List;

/** One server with no replica. */
public record SingleServer(RedisServer server) implements RedisDeployment {

    public static SingleServer start() {
        return new SingleServer(RedisServer.start());
    }

    @Override
    public List<String> properties() {
        return List.of("spring.data.redis.url=" + server.url());
    }

    @Override
    public List<RedisServer> servers() {
        return List.of(server);
    }

    @Override
    public RedisServer primaryOf(String key) {
        return server;
    }

    @Override
    public void awaitHealthy() {
        RedisDeployment.await().until(() -> server.commands().ping().equals("PONG"));
    }

    @Override
    public void close() {
        server.close();
    }
}
