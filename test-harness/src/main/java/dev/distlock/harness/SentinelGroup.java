package dev.distlock.harness;

import static java.util.stream.Collectors.joining;

import io.lettuce.core.RedisClient;
import io.lettuce.core.sentinel.api.sync.RedisSentinelCommands;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A primary, its replicas and three Sentinels, which fail over after a second. */
public final class SentinelGroup implements RedisDeployment {

    public static final String NAME = "locks";

    private final List<RedisServer> servers = new ArrayList<>();
    private final List<RedisServer> sentinels;

    private SentinelGroup(int replicas) {
        RedisServer primary = RedisServer.start();
        servers.add(primary);
        for (int i = 0; i < replicas; i++) {
            servers.add(RedisServer.start("--replicaof", "127.0.0.1", "" + primary.port()));
        }
        // Sentinels that start after this find the replicas at once, and not ten seconds later.
        RedisDeployment.await().until(this::isReplicating);
        String config =
                "sentinel monitor %1$s 127.0.0.1 %2$d 2\nsentinel down-after-milliseconds %1$s 1000\nsentinel failover-timeout %1$s 3000\n"
                        .formatted(NAME, primary.port());
        sentinels = Stream.generate(() -> RedisServer.startSentinel(config))
                .limit(3)
                .toList();
        awaitHealthy();
    }

    public static SentinelGroup start(int replicas) {
        return new SentinelGroup(replicas);
    }

    @Override
    public List<String> properties() {
        return List.of(
                "spring.data.redis.sentinel.master=" + NAME,
                "spring.data.redis.sentinel.nodes="
                        + sentinels.stream().map(RedisServer::address).collect(joining(",")));
    }

    @Override
    public List<RedisServer> servers() {
        return servers;
    }

    public List<RedisServer> sentinels() {
        return sentinels;
    }

    @Override
    public RedisServer primaryOf(String key) {
        return primary();
    }

    public RedisServer primary() {
        int port = primaryPort(firstSentinelUp());
        return servers.stream()
                .filter(server -> server.port() == port)
                .findFirst()
                .orElseThrow();
    }

    /** Sets how long the primary must be gone before a failover begins. */
    public void downAfter(Duration time) {
        sentinels.forEach(server ->
                ask(server, sentinel -> sentinel.set(NAME, "down-after-milliseconds", "" + time.toMillis())));
    }

    /** Has a Sentinel promote a replica while the primary lives on, and returns once that Sentinel names the new one. */
    public void failOver() {
        RedisServer old = primary();
        RedisDeployment.await()
                .until(() -> ask(firstSentinelUp(), sentinel -> sentinel.failover(NAME))
                        .equals("OK"));
        RedisDeployment.await().until(() -> !primary().equals(old));
    }

    /** Its first arguments may name a primary of long ago, and Sentinel cannot rewrite those. */
    @Override
    public void restart(RedisServer server) {
        RedisServer primary = primary();
        if (server.equals(primary)) {
            server.restart("--replicaof", "no", "one");
        } else {
            server.restart("--replicaof", "127.0.0.1", "" + primary.port());
        }
    }

    @Override
    public void awaitHealthy() {
        RedisDeployment.await()
                .until(() -> isReplicating()
                        && sentinels.stream().allMatch(this::seesAll)
                        && primary().info("role").equals("master"));
    }

    @Override
    public void close() {
        sentinels.forEach(RedisServer::close);
        servers.forEach(RedisServer::close);
    }

    private boolean isReplicating() {
        return servers.stream()
                        .filter(server -> server.info("master_link_status").equals("up"))
                        .count()
                == servers.size() - 1;
    }

    private boolean seesAll(RedisServer server) {
        return primaryPort(server) == primary().port()
                && ask(
                        server,
                        sentinel -> "master".equals(sentinel.master(NAME).get("flags"))
                                && "2".equals(sentinel.master(NAME).get("num-other-sentinels"))
                                && sentinel.slaves(NAME).stream()
                                                .filter(replica -> "slave".equals(replica.get("flags")))
                                                .count()
                                        == servers.size() - 1);
    }

    private RedisServer firstSentinelUp() {
        return sentinels.stream().filter(RedisServer::isUp).findFirst().orElseThrow();
    }

    private static int primaryPort(RedisServer server) {
        return ((InetSocketAddress) ask(server, sentinel -> sentinel.getMasterAddrByName(NAME))).getPort();
    }

    private static <T> T ask(RedisServer server, Function<RedisSentinelCommands<String, String>, T> question) {
        try (RedisClient client = RedisClient.create(RedisServer.Shared.RESOURCES, server.url());
                var connection = client.connectSentinel()) {
            return question.apply(connection.sync());
        }
    }
}
