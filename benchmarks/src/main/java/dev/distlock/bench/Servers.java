package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import dev.distlock.harness.IndependentServers;
import dev.distlock.harness.RedisCluster;
import dev.distlock.harness.RedisDeployment;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The running servers of one deployment, metered as a whole. */
record Servers(List<RedisServer> all) implements AutoCloseable {

    static Servers start(Deployment deployment) {
        return new Servers(
                switch (deployment) {
                    case STANDALONE -> List.of(RedisServer.start());
                    case EVICTING ->
                        List.of(RedisServer.start("--maxmemory", "1gb", "--maxmemory-policy", "volatile-lru"));
                    case REPLICATED -> primaryAndReplica();
                    case CLUSTER -> RedisCluster.start(false).servers();
                    case CLUSTER_OF_ONE -> List.of(ownerOfAllSlots());
                    case REDLOCK -> IndependentServers.start().servers();
                });
    }

    RedisServer first() {
        return all.get(0);
    }

    List<String> addresses() {
        return all.stream().map(RedisServer::address).toList();
    }

    double cpuSeconds() {
        return all.stream()
                .filter(RedisServer::isUp)
                .mapToDouble(RedisServer::cpuSeconds)
                .sum();
    }

    /** How often clients have sent {@code WAIT}. */
    long waits() {
        return info("commandstats")
                .filter(line -> line.startsWith("cmdstat_wait:calls="))
                .mapToLong(line -> Long.parseLong(line.substring(line.indexOf('=') + 1, line.indexOf(','))))
                .sum();
    }

    @Override
    public void close() {
        all.forEach(RedisServer::close);
    }

    private Stream<String> info(String section) {
        return all.stream()
                .filter(RedisServer::isUp)
                .flatMap(server -> server.commands().info(section).lines());
    }

    private static RedisServer ownerOfAllSlots() {
        // With no other node to tell it its address, it would announce none.
        RedisServer server = RedisServer.start("--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1");
        server.commands()
                .clusterAddSlots(IntStream.range(0, SlotHash.SLOT_COUNT).toArray());
        RedisDeployment.await().until(() -> server.commands().clusterInfo().contains("cluster_state:ok"));
        return server;
    }

    private static List<RedisServer> primaryAndReplica() {
        RedisServer primary = RedisServer.start();
        RedisServer replica = RedisServer.start("--replicaof", "127.0.0.1", "" + primary.port());
        // A replica counts as online up to a second before it first acknowledges a write.
        primary.commands().publish("ready", "");
        RedisDeployment.await().until(() -> primary.commands().waitForReplication(1, 100) == 1);
        return List.of(primary, replica);
    }
}
