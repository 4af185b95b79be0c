package dev.distlock.core;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Rolls back a transaction whose thread is inside a lost lock. It listens on the transaction manager because a
 * method's own transaction begins after its lock is taken, too late for the lock to register with it.
 */
public final class CommitGuard implements TransactionExecutionListener {

    @Override
    public void beforeBegin(TransactionExecution transaction) {
        Scope scope = Scope.find();
        if (scope != null && transaction.isNewTransaction()) {
            scope.beginTransaction();
        }
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        Scope scope = Scope.find();
        if (scope != null && failure == null && (transaction.isNewTransaction() || transaction.isNested())) {
            scope.forEachSettlement(Settlement::innerBegan);
        }
        if (failure == null
                && transaction instanceof TransactionStatus status
                && status.isNewTransaction()
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new EarlyFlush(status));
        }
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        Scope scope = Scope.find();
        if (scope != null && transaction.isNewTransaction()) {
            scope.beginCommit(transaction.isReadOnly());
        }
    }

    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        endCommit(transaction, failure == null);
    }

    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
        endCommit(transaction, false);
    }

    private static void endCommit(TransactionExecution transaction, boolean committed) {
        Scope scope = Scope.find();
        if (scope != null && transaction.isNewTransaction()) {
            scope.endCommit(committed && !transaction.isReadOnly());
        }
        if (scope != null && (transaction.isNewTransaction() || transaction.isNested())) {
            boolean takenBack = transaction instanceof AbstractTransactionStatus status && status.isLocalRollbackOnly();
            // Letting go of a savepoint commits nothing.
            boolean idle = transaction.isReadOnly() || (committed && transaction.isNested());
            scope.forEachSettlement(settlement -> settlement.innerEnded(idle, committed, takenBack));
        }
    }

    /** JPA sends its SQL as part of the commit, which would be after the lock's last check, and may wait for rows. */
    private record EarlyFlush(TransactionStatus status) implements TransactionSynchronization {
        @Override
        public void beforeCommit(boolean readOnly) {
            if (!readOnly && Scope.find() != null) {
                status.flush();
            }
        }
    }
}
