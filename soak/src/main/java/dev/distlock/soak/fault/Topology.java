package dev.distlock.soak.fault;

import dev.distlock.harness.IndependentServers;
import dev.distlock.harness.RedisCluster;
import dev.distlock.harness.SentinelGroup;
import dev.distlock.harness.SingleServer;
import java.util.List;

/** The deployments that a soak can run on. */
public enum Topology {
    STANDALONE,
    SENTINEL,
    CLUSTER,
    REDLOCK;

    public Site start() {
        return switch (this) {
            case STANDALONE -> Site.of(SingleServer.start());
            case SENTINEL -> sentinel(SentinelGroup.start(1));
            case CLUSTER -> cluster(RedisCluster.start(true));
            case REDLOCK -> redlock(IndependentServers.start());
        };
    }

    public Tempo tempo() {
        return this == REDLOCK ? Tempo.OF_A_MAJORITY : Tempo.OF_A_PRIMARY;
    }

    private static Site redlock(IndependentServers nodes) {
        return new Site(nodes, new MajorityFaults(nodes.servers()).all());
    }

    private static Site sentinel(SentinelGroup group) {
        return Site.of(group).with(new FailoverFaults(group, primary -> group.failOver()).all());
    }

    private static Site cluster(RedisCluster cluster) {
        Fault slotMove = new Fault("slot moved", dice -> cluster.moveSlot(dice.heldKey(), () -> dice.sleep(0, 3000)));
        return Site.of(cluster)
                .with(new FailoverFaults(cluster, cluster::failOver).all())
                .with(List.of(slotMove));
    }
}
