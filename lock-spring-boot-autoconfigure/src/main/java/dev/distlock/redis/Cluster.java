package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks three nodes, several times a second, who has which slots, and believes the newest view of the majority's. */
final class Cluster implements Topology {

    private static final int WATCHERS = 3;

    /** The times of pings, which are all that changes in a quiet cluster. */
    private static final Pattern PING_TIMES = Pattern.compile(" \\d+ \\d+(?= \\d+ (?:dis)?connected)");

    /** A lower epoch is old news, unless nobody has had the higher one for this long: then the cluster is a new one. */
    private static final long FORGET_EPOCH = 5 * FRESH;

    private final Connector connector;
    private final List<Server> seeds;
    private final List<Watcher> watchers;
    private @Nullable ClusterView view;
    private long viewAt;
    private int turn;

    Cluster(Connector connector, List<Server> seeds) {
        this.connector = connector;
        this.seeds = seeds;
        this.watchers = Stream.generate(Watcher::new).limit(WATCHERS).toList();
    }

    @Override
    public @Nullable Server primaryOf(int slot) {
        return view == null ? null : view.owners[slot];
    }

    @Override
    public Set<Server> primaries() {
        return view == null ? Set.of() : view.primaries.keySet();
    }

    @Override
    public @Nullable BitSet slotsOf(Server server) {
        return view == null ? null : view.primaries.get(server);
    }

    @Override
    public OptionalLong confirmedAt(Server server) {
        return OptionalLong.of(slotsOf(server) != null ? viewAt : System.nanoTime() - NEVER);
    }

    @Override
    public StoreException problem() {
        return Informant.problemOf(
                watchers,
                "no node in the cluster's majority names a primary for its slot.",
                view != null || turn < 2 * seeds.size());
    }

    @Override
    public void tick() {
        watchers.forEach(Watcher::tick);
    }

    @Override
    public void close() {
        watchers.forEach(Watcher::close);
    }

    private void consider(ClusterView seen, long askedAt) {
        if (seen.inMajority && (view == null || seen.epoch >= view.epoch || askedAt - viewAt > FORGET_EPOCH)) {
            viewAt = view == null || askedAt - viewAt > 0 ? askedAt : viewAt;
            view = seen;
        }
    }

    /** The nodes that no watcher is on, with the seeds in case all known ones have gone. */
    private List<Server> unwatched() {
        return Stream.concat(view == null ? Stream.empty() : view.nodes.stream(), seeds.stream())
                .distinct()
                .filter(node -> watchers.stream().noneMatch(watcher -> watcher.server.equals(node)))
                .toList();
    }

    private final class Watcher extends Informant<StatefulRedisConnection<String, String>> {

        private String lastText = "";
        private @Nullable ClusterView last;

        Watcher() {
            super(connector, seeds.get(turn++ % seeds.size()));
        }

        @Override
        CompletionStage<StatefulRedisConnection<String, String>> connect() {
            return connector.connect(server);
        }

        @Override
        CompletionStage<Runnable> beat(
                StatefulRedisConnection<String, String> connection, long askedAt, boolean first) {
            return connection.async().clusterNodes().thenApply(text -> () -> {
                String steady = PING_TIMES.matcher(text).replaceAll("");
                if (last == null || !steady.equals(lastText)) {
                    last = new ClusterView(text, server);
                    lastText = steady;
                }
                failure = null;
                consider(last, askedAt);
                boolean redundant = watchers.stream()
                                .filter(watcher -> watcher.server.equals(server))
                                .count()
                        > 1;
                if ((redundant || !last.inMajority) && !unwatched().isEmpty()) {
                    throw new StoreException("Redis at " + server + " may be cut off from the others.", true, null);
                }
            });
        }

        @Override
        void onDown(Throwable cause, long since) {
            super.onDown(cause, since);
            List<Server> others = unwatched();
            turn = (turn + 1) & Integer.MAX_VALUE;
            server = others.isEmpty() ? server : others.get(turn % others.size());
        }
    }
}
