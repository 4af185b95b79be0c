package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps in touch with one primary: proves several times a second that it is still the same one, begins a new reign
 * when it is not, and keeps operations until there is a connection to send them on. It belongs to the event loop.
 */
final class Primary extends Link<StatefulRedisConnection<String, String>> {

    final Server server;
    final Ledger ledger;

    private final Deployment deployment;
    private final WakeUps wakeUps;

    /** Whether it became a primary for this client after another had been one. */
    private final boolean latecomer;

    private List<Operation<?>> pending = new ArrayList<>();
    private @Nullable Session session;
    private @Nullable Reign reign;
    private @Nullable BitSet slots;
    private StoreException lastFailure;
    private String runId = "";
    private String promotion = "";

    /** The last time at which it is certain that no other server had taken this one's address. */
    private long seenAt;

    Primary(Deployment deployment, Server server, boolean latecomer) {
        super(deployment.connector.loop, BEAT);
        this.deployment = deployment;
        this.server = server;
        this.latecomer = latecomer;
        this.ledger = new Ledger(deployment);
        this.lastFailure =
                new StoreException("Redis at " + server + " has not answered yet. Try again shortly.", true, null);
        this.wakeUps = new WakeUps(deployment, server);
    }

    void add(Operation<?> operation) {
        pending.add(operation);
    }

    void flush() {
        if (session != null && reign != null && connection() != null && !pending.isEmpty()) {
            boolean confirmed = System.nanoTime() - confirmedAt() < Topology.FRESH;
            session.send(takePending(), reign, confirmed, wakeUps.isListening());
        }
    }

    /** Sends a plain command now, or fails at once if there is no connection. */
    <T> CompletableFuture<T> ask(Function<RedisAsyncCommands<String, String>, CompletionStage<T>> command) {
        var connection = connection();
        if (connection == null) {
            return CompletableFuture.failedFuture(lastFailure);
        }
        return command.apply(connection.async()).toCompletableFuture().exceptionally(failure -> {
            throw Failures.of(server, failure, true);
        });
    }

    void keepInTouch() {
        tick();
        if (connection() != null) {
            wakeUps.tick();
        }
        BitSet current = deployment.topology.slotsOf(server);
        if (reign != null && slots != null && !slots.equals(current)) {
            // A lock that has moved must rest on its new primary, which its holder finds by renewing.
            succeed(System.nanoTime() + reign.graceLeft(System.nanoTime()));
        }
        slots = current;
        prove();
    }

    /** It is a primary no more, or the store is closing. */
    void retire() {
        if (reign != null) {
            deployment.end(reign);
        }
        close();
        wakeUps.close();
        fail(new StoreException("Redis at " + server + " is no longer the primary. Try again shortly.", true, null));
    }

    @Override
    CompletionStage<StatefulRedisConnection<String, String>> connect() {
        return deployment.connector.connect(server);
    }

    @Override
    CompletionStage<Runnable> beat(StatefulRedisConnection<String, String> connection, long askedAt, boolean first) {
        RedisAsyncCommands<String, String> redis = connection.async();
        return info(redis, "server")
                .thenCombine(info(redis, "memory"), String::concat)
                .thenCombine(info(redis, "replication"), String::concat)
                .thenApply(ServerInfo::parse)
                .thenCompose(info -> ledger.askSince(redis, info).thenApply(since -> () -> {
                    if (info.isReplica()) {
                        throw new StoreException(
                                "Redis at " + server
                                        + " is a replica. Point spring.data.redis.* at the primary, or at Sentinel.",
                                true,
                                null);
                    }
                    recognise(info, askedAt, first, ledger.update(info, since));
                    if (first || session == null) {
                        session = new Session(deployment, this, server, connection);
                    }
                    session.acks.update(info);
                }));
    }

    @Override
    void onUp() {
        deployment.onReached(server);
        wakeUps.tick();
        flush();
    }

    @Override
    void onDown(Throwable cause, long since) {
        session = null;
        wakeUps.drop(wakeUps.connection(), cause);
        // A closed port alone proves nothing: it may be a stale name, or closed to this client only.
        if (Failures.isClosedPort(cause)) {
            long downAt = earlier(since, deployment.topology.seenDownAt(server));
            seenAt = downAt - seenAt > 0 ? downAt : seenAt;
        }
        fail(deployment.onUnreachable(server, cause));
    }

    static CompletionStage<String> info(RedisAsyncCommands<String, String> redis, String section) {
        return unlessRefused(redis.info(section)).thenApply(text -> text == null ? "" : text);
    }

    private void recognise(ServerInfo info, long askedAt, boolean newConnection, Ledger.Change change) {
        boolean anonymous = info.runId().isEmpty();
        boolean promoted = !info.promotion().isEmpty();
        boolean same = anonymous
                ? !newConnection
                : info.runId().equals(runId) && (!promoted || info.promotion().equals(promotion));
        runId = info.runId();
        deployment.identity = runId;
        promotion = info.promotion();
        long uptime = TimeUnit.SECONDS.toNanos(info.leastUptimeSeconds());
        // One that was up while we were talking to another has taken over from it.
        boolean tookOver = reign == null ? latecomer : uptime > askedAt - seenAt;
        seenAt = askedAt;
        if (reign == null || !same) {
            // A server does not say when it was promoted or took over, so that grace counts from when we first see it.
            long age = anonymous || promoted || tookOver ? 0 : uptime;
            succeed(System.nanoTime() - age + deployment.settings.restartGrace().toNanos());
        } else if (change == Ledger.Change.BEGUN) {
            succeed(System.nanoTime() + deployment.settings.restartGrace().toNanos());
        } else if (change == Ledger.Change.LOST) {
            // The script counts this grace, from the moment at which it finds no ledger.
            succeed(System.nanoTime() + reign.graceLeft(System.nanoTime()));
        }
        prove();
        if (anonymous) {
            deployment.warnOnce("Redis refuses INFO, so each new connection is taken for a restart and waits out "
                    + "restart-grace, and replica-acks: auto sees no replica. Allow INFO to avoid both.");
        }
        if (!info.evictionPolicy().isEmpty()) {
            deployment.warnOnce("Redis has maxmemory-policy " + info.evictionPolicy() + ". " + ledger.risk(info)
                    + " Set it to noeviction, or give locks a Redis of their own with distributed-lock.redis.url.");
        }
    }

    private void succeed(long graceEndsAt) {
        Reign old = reign;
        reign = deployment.begin(graceEndsAt, provedAt());
        if (old != null) {
            deployment.end(old);
        }
    }

    private void prove() {
        if (reign != null) {
            reign.prove(provedAt());
        }
    }

    private long provedAt() {
        return earlier(confirmedAt(), seenAt);
    }

    private static long earlier(long one, long other) {
        return one - other < 0 ? one : other;
    }

    private long confirmedAt() {
        return deployment.topology.confirmedAt(server).orElseGet(System::nanoTime);
    }

    private void fail(StoreException failure) {
        lastFailure = failure;
        StoreException unsent = failure.unsent();
        takePending().forEach(operation -> operation.completeExceptionally(unsent));
    }

    private List<Operation<?>> takePending() {
        List<Operation<?>> taken = pending;
        pending = new ArrayList<>();
        return taken;
    }
}
