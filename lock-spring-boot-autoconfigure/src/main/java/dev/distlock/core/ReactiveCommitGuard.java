package dev.distlock.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Ties one reactive transaction to the locks around it and inside it: they stay until it has ended, even after a
 * cancel, and it rolls back if one is lost. Any thread may use it.
 */
public final class ReactiveCommitGuard implements TransactionSynchronization, Owner {

    private final CompletableFuture<Boolean> committed = new CompletableFuture<>();

    private final boolean readOnly;

    // Guarded by this.
    private final Set<AsyncCall> calls = new HashSet<>();
    private final Map<String, List<Hold>> kept = new HashMap<>();
    private boolean over;

    private ReactiveCommitGuard(boolean readOnly) {
        this.readOnly = readOnly;
    }

    /** To be subscribed first in a transaction that may have begun inside a lock. */
    public static Mono<Void> join() {
        return Mono.deferContextual(context -> {
            ReactiveCommitGuard guard = context.hasKey(AsyncCall.class) ? find(context) : null;
            if (guard != null) {
                guard.keep(context.get(AsyncCall.class));
            }
            return Mono.empty();
        });
    }

    /** The guard of the subscription's transaction, if it is in one. */
    static @Nullable ReactiveCommitGuard find(ContextView context) {
        if (!context.hasKey(TransactionContext.class)) {
            return null;
        }
        TransactionContext shared = context.get(TransactionContext.class);
        // Parallel subscriptions share it, and it is not thread-safe.
        synchronized (shared) {
            TransactionSynchronizationManager transaction = new TransactionSynchronizationManager(shared);
            if (!transaction.isSynchronizationActive() || !transaction.isActualTransactionActive()) {
                return null;
            }
            for (TransactionSynchronization registered : transaction.getSynchronizations()) {
                if (registered instanceof ReactiveCommitGuard guard) {
                    return guard;
                }
            }
            ReactiveCommitGuard guard = new ReactiveCommitGuard(transaction.isCurrentTransactionReadOnly());
            transaction.registerSynchronization(guard);
            return guard;
        }
    }

    synchronized void keep(AsyncCall innermost) {
        if (!over) {
            innermost
                    .withOuterCalls()
                    .filter(calls::add)
                    .forEach(call -> call.grant.join().holds.forEach(this::keep));
        }
    }

    private void keep(Hold hold) {
        List<Hold> holds = kept.computeIfAbsent(hold.lease.name(), name -> new ArrayList<>(1));
        if (!holds.contains(hold) && hold.retain()) {
            holds.add(hold);
            if (hold.settlement != null) {
                hold.settlement.innerBegan();
            }
            hold.lease.lines().working.incrementAndGet();
        }
    }

    /** One call at a time, since being in one transaction does not keep parallel calls apart. */
    @Override
    public synchronized @Nullable Hold reenter(Lines lines, String name) {
        for (Hold hold : kept.getOrDefault(name, List.of())) {
            if (!over && hold.lease.lines() == lines && hold.retainIfAlone()) {
                return hold;
            }
        }
        return null;
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return readOnly ? Mono.empty() : Mono.fromRunnable(this::checkLocks);
    }

    private synchronized void checkLocks() {
        calls.forEach(call -> call.countCommit(committed));
        for (Hold hold : holds()) {
            hold.countCommit(committed);
            hold.ensureHeld();
        }
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        List<Hold> holds;
        synchronized (this) {
            holds = over ? List.of() : holds();
            over = true;
        }
        for (Hold hold : holds) {
            if (hold.settlement != null) {
                hold.settlement.innerEnded(readOnly, status == STATUS_COMMITTED, true);
            }
        }
        committed.complete(status == STATUS_COMMITTED);
        Runnable countOut =
                () -> holds.forEach(hold -> hold.lease.lines().working.decrementAndGet());
        return Mono.fromFuture(Hold.leaveAll(holds, null).thenRunAsync(countOut, Callbacks.POOL), true);
    }

    private List<Hold> holds() {
        return kept.values().stream().flatMap(List::stream).toList();
    }
}
