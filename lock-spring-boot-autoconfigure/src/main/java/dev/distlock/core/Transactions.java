package dev.distlock.core;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Keeps a lock that is given up inside a transaction until that has ended, so that the next holder sees its rows. */
final class Transactions {

    static final boolean PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            Transactions.class.getClassLoader());

    private Transactions() {}

    static boolean isActive() {
        return PRESENT
                && TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive();
    }

    /** The caller must be a counted user of each hold. */
    static void keepUntilTheEnd(List<Hold> holds) {
        if (isActive()) {
            Keeper.register(holds);
        }
    }

    /** Tells the settlement if the transaction that this thread is in takes back the work that begins now. */
    static void watch(Settlement settlement) {
        if (isActive()) {
            Witness.register(settlement);
        }
    }

    /** @param later the savepoints that were made after the work began */
    private record Witness(Settlement settlement, Set<Object> later) implements TransactionSynchronization {

        static void register(Settlement settlement) {
            // Work that writes under a read-only transaction does so in one of its own.
            if (!TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
                settlement.enclose();
                TransactionSynchronizationManager.registerSynchronization(new Witness(settlement, new HashSet<>(0)));
            }
        }

        @Override
        public void savepoint(Object savepoint) {
            later.add(savepoint);
        }

        @Override
        public void savepointRollback(Object savepoint) {
            if (!later.contains(savepoint)) {
                settlement.transactionEnded(false);
            }
        }

        @Override
        public void afterCompletion(int status) {
            settlement.transactionEnded(status == STATUS_COMMITTED);
        }

        /** Before the {@link Keeper} lets go. */
        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }
    }

    private record Keeper(Scope scope, List<Hold> holds, CompletableFuture<Boolean> ended)
            implements TransactionSynchronization {

        static void register(List<Hold> holds) {
            Scope scope = Scope.open();
            List<Hold> kept = holds.stream().filter(scope::keep).toList();
            if (!kept.isEmpty()) {
                kept.get(0).lease.lines().working.incrementAndGet();
                TransactionSynchronizationManager.registerSynchronization(
                        new Keeper(scope, kept, new CompletableFuture<>()));
            }
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            holds.forEach(hold -> hold.countCommit(ended));
            holds.forEach(Hold::ensureHeld);
        }

        @Override
        public void afterCompletion(int status) {
            ended.complete(true);
            holds.forEach(scope::drop);
            Hold.leaveAll(holds, null).join();
            holds.get(0).lease.lines().working.decrementAndGet();
        }
    }
}
