package dev.distlock.redis;

import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.EVENTUAL_FAIL;
import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.FAIL;
import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.HANDSHAKE;
import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.MYSELF;

import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster as one of its nodes sees it. Nothing changes it once it is made. */
final class ClusterView {

    final @Nullable Server[] owners = new Server[SlotHash.SLOT_COUNT];

    /** With their slots. One that has none may be about to be given some. */
    final Map<Server, BitSet> primaries = new HashMap<>();

    final List<Server> nodes = new ArrayList<>();

    /** Rises with each failover. */
    final long epoch;

    /** Whether the node can reach most primaries. If it cannot, they may have moved on without it. */
    final boolean inMajority;

    /** Reads the reply of {@code CLUSTER NODES} from {@code source}. */
    ClusterView(String text, Server source) {
        long highest = 0;
        int balance = 0;
        for (RedisClusterNode node : ClusterPartitionParser.parse(text)) {
            // A node that has met no other does not know its own address.
            Server server = node.getUri() != null ? Server.of(node.getUri()) : node.is(MYSELF) ? source : null;
            boolean failing = node.is(FAIL) || node.is(EVENTUAL_FAIL);
            BitSet slots = new BitSet();
            node.forEachSlot(slots::set);
            if (!slots.isEmpty()) {
                highest = Math.max(highest, node.getConfigEpoch());
                balance += failing ? -1 : 1;
            }
            if (server != null && !node.is(HANDSHAKE)) {
                nodes.add(server);
                if (!slots.isEmpty() || (node.getRole().isUpstream() && !failing)) {
                    primaries.put(server, slots);
                    slots.stream().forEach(slot -> owners[slot] = server);
                }
            }
        }
        epoch = highest;
        inMajority = balance > 0;
    }
}
