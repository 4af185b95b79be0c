package dev.distlock.core;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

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
    public void beforeCommit(TransactionExecution transaction) {
        Scope scope = Scope.find();
        if (scope != null && transaction.isNewTransaction()) {
            scope.beginCommit();
        }
    }

    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
        endCommit(transaction, failure == null && !transaction.isReadOnly());
    }

    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
        endCommit(transaction, false);
    }

    private static void endCommit(TransactionExecution transaction, boolean wrote) {
        Scope scope = Scope.find();
        if (scope != null && transaction.isNewTransaction()) {
            scope.endCommit(wrote);
        }
    }
}
