package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks every primary, several times a second, who has which slots. It follows the newest view, and trusts a primary
 * only on the word of most of them: a failover needs their votes, while a node that is cut off is slow to notice.
 */
final class Cluster implements Topology {

    /** The times of pings, which are all that changes in a quiet cluster. */
    private static final Pattern PING_TIMES = Pattern.compile(" \\d+ \\d+(?= \\d+ (?:dis)?connected)");

    /** A lower epoch is old news, unless nobody has had the higher one for this long: then the cluster is a new one. */
    private static final long FORGET_EPOCH = 5 * FRESH;

    /** A node tries a lost link again every 100 ms. */
    private static final long RELINK = FRESH / 4;

    private final Connector connector;
    private final List<Server> seeds;
    private final Map<Server, Watcher> watchers = new LinkedHashMap<>();
    private @Nullable ClusterView view;
    private long viewAt;

    Cluster(Connector connector, List<Server> seeds) {
        this.connector = connector;
        this.seeds = seeds;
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
        boolean hasSlots = view != null && view.voters.contains(server);
        return OptionalLong.of(
                mostSaid(seen -> hasSlots ? seen.voters.contains(server) : seen.primaries.containsKey(server)));
    }

    @Override
    public long seenDownAt(Server server) {
        return mostSaid(seen -> seen.unlinked.contains(server)) - RELINK;
    }

    @Override
    public StoreException problem() {
        return Informant.problemOf(
                List.copyOf(watchers.values()),
                "most of the cluster's primaries do not name one for its slot.",
                view != null);
    }

    @Override
    public void tick() {
        Set<Server> wanted = new LinkedHashSet<>(view == null ? List.of() : view.voters);
        if (view == null || System.nanoTime() - viewAt > FRESH) {
            wanted.addAll(seeds);
            wanted.addAll(view == null ? List.of() : view.nodes.values());
        }
        watchers.values().stream()
                .filter(watcher -> !wanted.contains(watcher.server))
                .forEach(Watcher::close);
        watchers.keySet().retainAll(wanted);
        wanted.forEach(node -> watchers.computeIfAbsent(node, Watcher::new).tick());
    }

    @Override
    public void close() {
        watchers.values().forEach(Watcher::close);
    }

    /** A redirect may give the IP address of a node that the view knows by its host name. */
    Server resolve(Server named) {
        return view == null ? named : view.nodes.getOrDefault(named, named);
    }

    private long mostSaid(Predicate<ClusterView> claim) {
        List<Server> voters = view == null ? List.of() : view.voters;
        return Informant.lastAgreed(
                voters.stream()
                        .map(watchers::get)
                        .filter(watcher -> watcher != null && watcher.last != null && claim.test(watcher.last)),
                voters.size() / 2 + 1);
    }

    private final class Watcher extends Informant<StatefulRedisConnection<String, String>> {

        private String lastText = "";
        private @Nullable ClusterView last;

        Watcher(Server server) {
            super(connector, server);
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
                answeredAt = askedAt;
                if (!last.voters.isEmpty()
                        && (view == null || last.epoch >= view.epoch || askedAt - viewAt > FORGET_EPOCH)) {
                    view = last;
                    viewAt = askedAt;
                }
            });
        }
    }
}
