package dev.distlock.core;

import static java.util.Objects.requireNonNull;

import dev.distlock.LockException;
import dev.distlock.LockHandle;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one hold of an idempotent call's key will leave in its place. The record counts only if the work stands: no
 * transaction around it rolled back, and of those inside it one committed or none rolled back. Thread-safe.
 */
public final class Settlement {

    /** The record, and how many nanoseconds it is kept. */
    record Outcome(String record, long keep) {}

    private @Nullable Outcome outcome;
    private boolean running;
    private boolean committed;
    private boolean rolledBack;

    /** Whether the work is part of its caller's transaction, which then outweighs one inside it that failed. */
    private boolean enclosed;

    /** Transactions that began inside the work and are open. Only the outermost of them says whether it stands. */
    private int depth;

    Settlement() {}

    /**
     * Starts the work under a handle of {@link LockEngine#settling()}.
     *
     * @throws Settled if the work has been done earlier in this transaction
     */
    public static Settlement begin(LockHandle handle) {
        Hold hold = ((Handle) handle).holds.get(0);
        Settlement settlement = requireNonNull(hold.settlement);
        settlement.start(hold.lease.name());
        Transactions.watch(settlement);
        return settlement;
    }

    private synchronized void start(String name) {
        if (running) {
            throw new LockException(
                    name,
                    "is the key of an idempotent call that this call is part of, so it would wait for itself. Give the inner call another name or key.");
        }
        Outcome earlier = outcome();
        if (earlier != null) {
            throw new Settled(earlier.record());
        }
        outcome = null;
        running = true;
        committed = false;
        rolledBack = false;
        enclosed = false;
    }

    synchronized void enclose() {
        enclosed = true;
    }

    /** The work has succeeded. */
    public synchronized void record(String record, Duration retention) {
        running = false;
        outcome = new Outcome(record, Terms.nanos(retention));
    }

    /** The work is over, with or without a record. */
    public synchronized void end() {
        running = false;
    }

    synchronized @Nullable Outcome outcome() {
        return committed || !rolledBack ? outcome : null;
    }

    synchronized void innerBegan() {
        depth++;
    }

    /**
     * @param idle whether it can have written nothing
     * @param takenBack whether the work asked for the rollback, as against catching a failure and going on
     */
    synchronized void innerEnded(boolean idle, boolean stands, boolean takenBack) {
        if (depth > 0 && --depth == 0 && !idle && (stands || takenBack || !enclosed)) {
            transactionEnded(stands);
        }
    }

    /** A transaction that ends after the work is one around it. */
    synchronized void transactionEnded(boolean stands) {
        if (outcome == null) {
            committed |= stands;
            rolledBack |= !stands;
        } else if (!stands) {
            outcome = null;
        }
    }
}
