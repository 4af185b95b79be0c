package dev.distlock.redis;

import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.EVENTUAL_FAIL;
import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.FAIL;
import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.HANDSHAKE;
import static io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag.MYSELF;
import static java.util.stream.Collectors.toMap;

import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster as one of its nodes sees it. Nothing changes it once it is made. */
final class ClusterView {

    final @Nullable Server[] owners = new Server[SlotHash.SLOT_COUNT];

    /** With their slots. One that has none may be about to be given some. */
    final Map<Server, BitSet> primaries = new HashMap<>();

    /** The primaries that have slots, whose votes decide a failover. */
    final List<Server> voters = new ArrayList<>();

    /** Every node, by its IP address and port. */
    final Map<Server, Server> nodes = new HashMap<>();

    /** Those to which the node has no connection. */
    final Set<Server> unlinked = new HashSet<>();

    /** Rises with each failover. */
    final long epoch;

    /** Reads the reply of {@code CLUSTER NODES} from {@code source}. */
    ClusterView(String text, Server source) {
        // The parser keeps only the host name of a node that announces one.
        Map<String, String> addresses =
                text.lines().map(line -> line.split("[ @]", 3)).collect(toMap(words -> words[0], words -> words[1]));
        long highest = 0;
        for (RedisClusterNode node : ClusterPartitionParser.parse(text)) {
            // A node that has met no other does not know its own address.
            Server server = node.getUri() != null ? Server.of(node.getUri()) : node.is(MYSELF) ? source : null;
            if (server == null || node.is(HANDSHAKE)) {
                continue;
            }
            nodes.put(Server.parse(addresses.getOrDefault(node.getNodeId(), server.toString())), server);
            if (!node.isConnected()) {
                unlinked.add(server);
            }
            BitSet slots = new BitSet();
            node.forEachSlot(slots::set);
            if (!slots.isEmpty()) {
                highest = Math.max(highest, node.getConfigEpoch());
                voters.add(server);
                slots.stream().forEach(slot -> owners[slot] = server);
            }
            if (!slots.isEmpty()
                    || (node.getRole().isUpstream()
                            && node.isConnected()
                            && !node.is(FAIL)
                            && !node.is(EVENTUAL_FAIL))) {
                primaries.put(server, slots);
            }
        }
        epoch = highest;
    }
}
