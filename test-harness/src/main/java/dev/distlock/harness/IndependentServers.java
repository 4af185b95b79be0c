package dev.distlock.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Five servers that know nothing of each other, for Redlock. */
public record IndependentServers(List<RedisServer> servers) implements RedisDeployment {

    public static IndependentServers start() {
        return new IndependentServers(
                Stream.generate(RedisServer::start).limit(5).toList());
    }

    @Override
    public List<String> properties() {
        return List.of(
                "distributed-lock.backend=redlock",
                "distributed-lock.redlock.nodes="
                        + servers.stream().map(RedisServer::url).collect(joining(",")));
    }

    /** Each is a primary for every key, so the first will do. */
    @Override
    public RedisServer primaryOf(String key) {
        return servers.get(0);
    }

    @Override
    public void awaitHealthy() {
        servers.forEach(server -> new SingleServer(server).awaitHealthy());
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }
}
