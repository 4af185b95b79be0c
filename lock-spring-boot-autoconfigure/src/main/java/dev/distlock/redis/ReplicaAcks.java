package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds grants back until replicas have them. {@code WAIT} blocks its connection and covers all that was written on it
 * before, so one is out at a time and many grants share it. It belongs to the event loop.
 */
final class ReplicaAcks {

    private static final long TIMEOUT_MILLIS = 500;

    private final Deployment deployment;
    private final Server server;
    private final StatefulRedisConnection<String, String> connection;
    private final OptionalInt configured;

    /** Replies come in order, so the grants that are here when a WAIT returns were all written before it. */
    private List<CompletableFuture<@Nullable Void>> held = new ArrayList<>();

    private boolean hasReplica;
    private boolean refused;
    private boolean waiting;
    private boolean uncovered;

    ReplicaAcks(Deployment deployment, Server server, StatefulRedisConnection<String, String> connection) {
        this.deployment = deployment;
        this.server = server;
        this.connection = connection;
        this.configured = deployment.settings.replicaAcks();
    }

    void update(ServerInfo info) {
        hasReplica = info.hasLiveReplica();
    }

    boolean areNeeded() {
        return configured.isPresent() ? configured.getAsInt() > 0 : hasReplica && !refused;
    }

    /** Requests that may be granted have just been sent. */
    void cover() {
        uncovered = waiting;
        if (!waiting) {
            waiting = true;
            connection
                    .async()
                    .waitForReplication(configured.orElse(1), TIMEOUT_MILLIS)
                    .whenComplete(this::onReply);
        }
    }

    /** Completes when replicas have the grant whose reply has just come. */
    CompletableFuture<@Nullable Void> await() {
        CompletableFuture<@Nullable Void> acked = new CompletableFuture<>();
        held.add(acked);
        if (!waiting) {
            cover();
        }
        return acked;
    }

    private void onReply(Long replicas, @Nullable Throwable failure) {
        StoreException problem = problem(replicas, failure);
        List<CompletableFuture<@Nullable Void>> covered = held;
        held = new ArrayList<>();
        waiting = false;
        if (uncovered) {
            cover();
        }
        for (CompletableFuture<@Nullable Void> acked : covered) {
            if (problem == null) {
                acked.complete(null);
            } else {
                acked.completeExceptionally(problem);
            }
        }
    }

    private @Nullable StoreException problem(Long replicas, @Nullable Throwable failure) {
        int needed = configured.orElse(1);
        if (failure == null) {
            return replicas >= needed
                    ? null
                    : new StoreException(
                            replicas + " of the " + needed + " replicas of " + server
                                    + " that must have a grant had it "
                                    + "in time. Check the replicas, or lower distributed-lock.replica-acks.",
                            true,
                            null);
        }
        if (!Link.isRefusal(failure) || String.valueOf(failure.getMessage()).contains("replica instances")) {
            return Failures.of(server, failure, true);
        }
        if (configured.isPresent()) {
            return new StoreException(
                    "Redis at " + server + " refuses WAIT. Allow it, or set distributed-lock.replica-acks to auto.",
                    false,
                    failure);
        }
        refused = true;
        deployment.warnOnce("Redis refuses WAIT, so grants count before a replica has them, and only restart-grace "
                + "guards a failover. Allow WAIT for both.");
        return null;
    }
}
