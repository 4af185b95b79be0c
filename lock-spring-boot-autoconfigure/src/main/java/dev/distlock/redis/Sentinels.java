package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Asks every Sentinel, several times a second, which server is the primary, and believes half of them. One alone may
 * be cut off together with an old primary that lives on.
 */
final class Sentinels implements Topology {

    /** A Sentinel tries a lost link again every second. */
    private static final long RELINK = FRESH + FRESH / 4;

    private final Connector connector;
    private final String group;
    private final List<Voter> voters;
    private final int quorum;
    private @Nullable Server primary;

    Sentinels(Connector connector, RedisURI uri) {
        this.connector = connector;
        this.group = Objects.requireNonNull(uri.getSentinelMasterId());
        this.voters = uri.getSentinels().stream().map(Voter::new).toList();
        this.quorum = (voters.size() + 1) / 2;
    }

    @Override
    public @Nullable Server primaryOf(int slot) {
        return primary;
    }

    @Override
    public Set<Server> primaries() {
        return primary == null ? Set.of() : Set.of(primary);
    }

    @Override
    public OptionalLong confirmedAt(Server server) {
        return OptionalLong.of(lastNamed(server, false));
    }

    @Override
    public long seenDownAt(Server server) {
        return lastNamed(server, true) - RELINK;
    }

    @Override
    public StoreException problem() {
        return Informant.problemOf(
                voters,
                "fewer than " + quorum + " of the Sentinels name one primary for '" + group + "'.",
                primary != null);
    }

    @Override
    public void tick() {
        voters.forEach(Voter::tick);
    }

    @Override
    public void close() {
        voters.forEach(Voter::close);
    }

    private long lastNamed(Server server, boolean asDown) {
        return Informant.lastAgreed(
                voters.stream().filter(voter -> server.equals(voter.vote) && (voter.unlinked || !asDown)), quorum);
    }

    private boolean isNamed(@Nullable Server server) {
        return server != null && System.nanoTime() - lastNamed(server, false) <= FRESH;
    }

    private void recount() {
        if (!isNamed(primary)) {
            voters.stream()
                    .map(voter -> voter.vote)
                    .filter(this::isNamed)
                    .findFirst()
                    .ifPresent(elected -> primary = elected);
        }
    }

    private final class Voter extends Informant<StatefulRedisSentinelConnection<String, String>> {

        private final RedisURI uri;
        private @Nullable Server vote;
        private boolean unlinked;

        Voter(RedisURI uri) {
            super(connector, Server.of(uri));
            this.uri = uri;
        }

        @Override
        CompletionStage<StatefulRedisSentinelConnection<String, String>> connect() {
            return connector.client.connectSentinelAsync(StringCodec.UTF8, Connector.uriOf(server, uri));
        }

        @Override
        CompletionStage<Runnable> beat(
                StatefulRedisSentinelConnection<String, String> connection, long askedAt, boolean first) {
            return connection
                    .async()
                    .getMasterAddrByName(group)
                    .thenCombine(unlessRefused(connection.async().master(group)), (address, state) -> () -> {
                        if (address instanceof InetSocketAddress named) {
                            vote = new Server(named.getHostString(), named.getPort());
                            answeredAt = askedAt;
                            unlinked = state != null
                                    && state.getOrDefault("flags", "").contains("disconnected");
                            failure = null;
                            recount();
                        } else {
                            vote = null;
                            failure = new StoreException(
                                    "Sentinel at " + server
                                            + " knows no such primary. Check spring.data.redis.sentinel.master.",
                                    false,
                                    null);
                        }
                    });
        }
    }
}
