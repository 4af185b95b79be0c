package dev.distlock.core;

import java.util.List;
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

    private record Keeper(Scope scope, List<Hold> holds) implements TransactionSynchronization {

        static void register(List<Hold> holds) {
            Scope scope = Scope.open();
            List<Hold> kept = holds.stream().filter(scope::keep).toList();
            if (!kept.isEmpty()) {
                kept.get(0).lease.lines().working.incrementAndGet();
                TransactionSynchronizationManager.registerSynchronization(new Keeper(scope, kept));
            }
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            holds.forEach(Hold::ensureHeld);
        }

        @Override
        public void afterCompletion(int status) {
            holds.forEach(scope::drop);
            Hold.leaveAll(holds, null).join();
            holds.get(0).lease.lines().working.decrementAndGet();
        }
    }
}
