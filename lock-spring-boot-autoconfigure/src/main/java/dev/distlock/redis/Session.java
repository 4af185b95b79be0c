package dev.distlock.redis;

import dev.distlock.core.Answer;
import dev.distlock.core.StoreException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.RedisCommand;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Sends operations on one connection to a primary. Those that come together share one flush, and one call for each
 * script and slot. It belongs to the event loop.
 */
final class Session {

    /** Keeps a script call, during which Redis serves nobody else, to about a millisecond. */
    private static final int LARGEST_BATCH = 128;

    /** Redis is given new work after this many callers of a batch have been woken, and is not left idle for all. */
    private static final int STAGGER = 24;

    private static final int SCRIPTS = Script.values().length;

    final ReplicaAcks acks;

    private final Deployment deployment;
    private final Primary primary;
    private final Server server;
    private final StatefulRedisConnection<String, String> connection;
    private final Set<Script> loaded = EnumSet.noneOf(Script.class);

    Session(Deployment deployment, Primary primary, Server server, StatefulRedisConnection<String, String> connection) {
        this.deployment = deployment;
        this.primary = primary;
        this.server = server;
        this.connection = connection;
        this.acks = new ReplicaAcks(deployment, server, connection);
    }

    @SuppressWarnings("EnumOrdinal") // It only tells the scripts apart.
    void send(List<Operation<?>> operations, Reign reign, boolean confirmed, boolean listening) {
        long graceLeft = reign.graceLeft(System.nanoTime());
        boolean granting = graceLeft <= 0 && confirmed;
        boolean mayGrant = false;
        List<List<Operation<?>>> batches = new ArrayList<>();
        Map<Integer, List<Operation<?>>> filling = new HashMap<>();
        for (Operation<?> operation : operations) {
            if (operation instanceof Operation.Grant grant) {
                if (grant.acquires() && !granting) {
                    turnAway(grant, graceLeft);
                    continue;
                }
                mayGrant = true;
            }
            if (operation.alone) {
                batches.add(List.of(operation));
                continue;
            }
            int group = operation.slot * SCRIPTS + operation.script.ordinal();
            List<Operation<?>> batch = filling.get(group);
            if (batch == null || batch.size() == LARGEST_BATCH) {
                batch = new ArrayList<>();
                filling.put(group, batch);
                batches.add(batch);
            }
            batch.add(operation);
        }
        Operation.Origin origin = new Operation.Origin(reign, acks.areNeeded(), listening);
        List<RedisCommand<String, String, ?>> commands = new ArrayList<>(batches.size());
        for (List<Operation<?>> batch : batches) {
            if (batch.get(0).importer != null) {
                commands.add(new Command<>(CommandType.ASKING, new StatusOutput<>(StringCodec.UTF8)));
            }
            commands.add(call(batch, origin, granting));
        }
        if (!commands.isEmpty()) {
            connection.dispatch(commands);
        }
        if (mayGrant && origin.replicated()) {
            acks.cover();
        }
    }

    private void turnAway(Operation.Grant acquire, long graceLeft) {
        if (graceLeft > 0) {
            acquire.complete(new Answer.NotYet(TimeUnit.NANOSECONDS.toMillis(graceLeft) + 1));
        } else {
            acquire.completeExceptionally(deployment.topology.problem());
        }
    }

    private AsyncCommand<String, String, List<Object>> call(
            List<Operation<?>> batch, Operation.Origin origin, boolean granting) {
        Script script = batch.get(0).script;
        var command = script.call(batch, !loaded.add(script), new Script.Context(deployment, primary.ledger, granting));
        command.whenComplete((replies, failure) -> {
            primary.heard();
            for (int i = 0; i < batch.size(); i++) {
                if (i % STAGGER == STAGGER - 1) {
                    deployment.drain();
                }
                if (failure == null) {
                    onReply(batch.get(i), replies.get(i), origin);
                } else {
                    onFailure(batch.get(i), failure);
                }
            }
        });
        return command;
    }

    private void onReply(Operation<?> operation, Object reply, Operation.Origin origin) {
        if (reply instanceof List<?> words && words.get(0).equals("wait")) {
            primary.ledger.postpone((Operation.Grant) operation, (Long) words.get(1));
            return;
        }
        primary.ledger.onAnswered(operation);
        if (reply instanceof List<?> words && words.get(0).equals("error")) {
            onError(operation, (String) words.get(1));
        } else if (origin.replicated() && operation.needsReplicas(reply)) {
            acks.await().whenComplete((acked, failure) -> {
                if (failure == null) {
                    operation.answer(reply, origin);
                } else {
                    operation.completeExceptionally(failure);
                }
            });
        } else {
            operation.answer(reply, origin);
        }
    }

    private void onFailure(Operation<?> operation, Throwable failure) {
        String error = Failures.replyOf(failure);
        if (error == null) {
            operation.completeExceptionally(Failures.of(server, failure, true));
        } else {
            onError(operation, error);
        }
    }

    private void onError(Operation<?> operation, String error) {
        StoreException refusal = Failures.refused(server, error);
        switch (Failures.codeOf(error)) {
            case "NOSCRIPT" -> {
                loaded.remove(operation.script);
                deployment.resend(operation, refusal);
            }
            case "CROSSSLOT" -> {
                deployment.keys.keepSlotsApart();
                deployment.resend(operation, refusal);
            }
            case "MOVED", "TRYAGAIN", "ASK" -> deployment.redirect(operation, error, refusal);
            case "READONLY" -> {
                operation.completeExceptionally(refusal);
                primary.drop(connection, refusal);
            }
            default -> operation.completeExceptionally(refusal);
        }
    }
}
