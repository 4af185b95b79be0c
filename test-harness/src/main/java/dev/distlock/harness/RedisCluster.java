package dev.distlock.harness;

import static java.util.stream.Collectors.joining;

import io.lettuce.core.MigrateArgs;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster of three primaries, with or without a replica for each, which fails over after two seconds. */
public final class RedisCluster implements RedisDeployment {

    private static final int PRIMARIES = 3;

    private final List<RedisServer> servers;

    private RedisCluster(boolean replicas) {
        servers = Stream.generate(() -> RedisServer.start(
                        "--cluster-enabled",
                        "yes",
                        "--cluster-node-timeout",
                        "2000",
                        "--cluster-replica-validity-factor",
                        "0",
                        "--cluster-allow-replica-migration",
                        "no",
                        "--repl-ping-replica-period",
                        "1"))
                .limit(replicas ? 2 * PRIMARIES : PRIMARIES)
                .toList();
        for (int i = 0; i < servers.size(); i++) {
            servers.get(i).commands().clusterSetConfigEpoch(i + 1L);
        }
        for (int i = 0; i < PRIMARIES; i++) {
            int from = SlotHash.SLOT_COUNT * i / PRIMARIES;
            servers.get(i)
                    .commands()
                    .clusterAddSlots(IntStream.range(from, SlotHash.SLOT_COUNT * (i + 1) / PRIMARIES)
                            .toArray());
        }
        for (int i = 1; i < servers.size(); i++) {
            for (RedisServer earlier : servers.subList(0, i)) {
                servers.get(i).commands().clusterMeet("127.0.0.1", earlier.port());
            }
        }
        for (int i = PRIMARIES; i < servers.size(); i++) {
            RedisServer replica = servers.get(i);
            String primary = servers.get(i - PRIMARIES).commands().clusterMyId();
            RedisDeployment.await()
                    .until(() -> replica.commands().clusterReplicate(primary).equals("OK"));
        }
        awaitHealthy();
    }

    public static RedisCluster start(boolean replicas) {
        return new RedisCluster(replicas);
    }

    @Override
    public List<String> properties() {
        return List.of("spring.data.redis.cluster.nodes="
                + servers.stream().limit(PRIMARIES).map(RedisServer::address).collect(joining(",")));
    }

    @Override
    public List<RedisServer> servers() {
        return servers;
    }

    @Override
    public RedisServer primaryOf(String key) {
        RedisServer source =
                servers.stream().filter(RedisServer::isUp).findFirst().orElseThrow();
        var owner = viewOf(source).getPartitionBySlot(SlotHash.getSlot(key));
        return servers.stream()
                .filter(server -> server.port() == owner.getUri().getPort())
                .findFirst()
                .orElseThrow();
    }

    /** Promotes the primary's replica without the consent of the primary, which lives on. */
    public void failOver(RedisServer primary) {
        RedisServer replica = replicaOf(primary);
        // Asked again and again, because the other primaries do not vote twice in quick succession.
        RedisDeployment.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    boolean promoted = replica.info("role").equals("master");
                    if (!promoted) {
                        replica.commands().clusterFailover(true);
                    }
                    return promoted;
                });
    }

    /** Moves the key's slot to another primary, and runs {@code halfway} when that key alone has gone over. */
    public void moveSlot(String key, Runnable halfway) {
        int slot = SlotHash.getSlot(key);
        RedisServer source = primaryOf(key);
        List<RedisServer> others = servers.stream()
                .filter(server -> !server.equals(source) && server.info("role").equals("master"))
                .toList();
        RedisServer target = others.get(0);
        String targetId = target.commands().clusterMyId();
        target.commands().clusterSetSlotImporting(slot, source.commands().clusterMyId());
        source.commands().clusterSetSlotMigrating(slot, targetId);
        migrate(source, target, List.of(key));
        halfway.run();
        List<String> keys = source.commands().clusterGetKeysInSlot(slot, 1000);
        while (!keys.isEmpty()) {
            migrate(source, target, keys);
            keys = source.commands().clusterGetKeysInSlot(slot, 1000);
        }
        Stream.of(target, source, others.get(1))
                .forEach(server -> server.commands().clusterSetSlotNode(slot, targetId));
    }

    @Override
    public void awaitHealthy() {
        int replicas = servers.size() - PRIMARIES;
        RedisDeployment.await()
                .until(() -> servers.stream()
                                        .filter(server -> server.info("master_link_status")
                                                .equals("up"))
                                        .count()
                                == replicas
                        && servers.stream()
                                .allMatch(server -> server.commands()
                                                .clusterInfo()
                                                .contains("cluster_state:ok")
                                        && !server.commands().clusterNodes().contains("fail")
                                        && viewOf(server).stream()
                                                        .filter(node -> node.getSlaveOf() != null)
                                                        .count()
                                                == replicas));
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }

    private static void migrate(RedisServer source, RedisServer target, List<String> keys) {
        source.commands().migrate("127.0.0.1", target.port(), 0, 5000, MigrateArgs.Builder.keys(keys));
    }

    private static Partitions viewOf(RedisServer server) {
        return ClusterPartitionParser.parse(server.commands().clusterNodes());
    }
}
