package dev.distlock.core;

import dev.distlock.LockException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One call's share in the holds of its names. Thread-safe. */
final class Handle implements LockHandle {

    private static final Log log = LogFactory.getLog(Handle.class);

    /** Sorted, and in step with {@link #holds}. */
    private final List<String> names;

    final List<Hold> holds;

    private final Executor callbacks;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Guarded by this. Null once the listeners have been told. */
    private @Nullable List<Runnable> listeners = List.of();

    private volatile @Nullable Body body;

    /** For a bare handle, the scope of the thread that acquired it, whose transactions it guards while it is open. */
    volatile @Nullable Scope watcher;

    /** The thread that has committed a transaction under the lock. */
    volatile @Nullable Thread committer;

    /** Whether the thread that acquired it has been given the news of a loss. */
    private volatile boolean told;

    private Handle(List<String> names, List<Hold> holds, Executor callbacks) {
        this.names = names;
        this.holds = holds;
        this.callbacks = callbacks;
    }

    /** Takes over one counted use of each hold. */
    static Handle of(List<String> names, List<Hold> holds, Executor callbacks) {
        Handle handle = new Handle(names, holds, callbacks);
        holds.forEach(hold -> hold.attach(handle));
        return handle;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public long fencingToken() {
        if (holds.size() > 1) {
            throw new IllegalStateException("This handle has a token for each of its names. Call fencingToken(name).");
        }
        return holds.get(0).token;
    }

    @Override
    public long fencingToken(String name) {
        int index = Collections.binarySearch(names, name);
        if (index < 0) {
            throw new IllegalArgumentException("This handle does not lock that name. Pass one of its names().");
        }
        return holds.get(index).token;
    }

    @Override
    public void ensureHeld() {
        if (closed.get()) {
            throw new LockLostException(names.get(0), "is not held, because its handle has been closed.");
        }
        ensureNotLost();
    }

    void ensureNotLost() {
        if (isLost()) {
            holds.forEach(Hold::ensureHeld);
        }
    }

    /** Whether a transaction that begins now cannot be taken for work under this handle. */
    boolean isWrittenOff() {
        return told || holds.get(0).lease.lines().isClosed();
    }

    private boolean isLost() {
        for (Hold hold : holds) {
            if (hold.lease.loss() != null) {
                if (Scope.find() == watcher) {
                    told = true;
                }
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean isHeld() {
        // Closed is read last: once it is set, the lease may be another local holder's.
        return !isClosed() && !isLost() && !isClosed();
    }

    @Override
    public void onLost(Runnable listener) {
        if (isClosed()) {
            return;
        }
        synchronized (this) {
            if (listeners != null) {
                listeners = listeners.isEmpty() ? new ArrayList<>(1) : listeners;
                listeners.add(listener);
            } else {
                callbacks.execute(listener);
            }
        }
        // The loss may have come before this handle was attached to hear of it.
        if (!isHeld()) {
            tellOfLoss();
        }
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            Transactions.keepUntilTheEnd(holds);
            CompletableFuture<@Nullable LockLostException> left = leave();
            Parking.await(left, false);
            LockLostException lost = left.join();
            if (lost != null) {
                report(lost);
            }
        }
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        if (!closed.compareAndSet(false, true)) {
            return CompletableFuture.allOf();
        }
        return leave().thenAcceptAsync(
                        lost -> {
                            if (lost != null) {
                                throw lost;
                            }
                        },
                        callbacks);
    }

    private CompletableFuture<@Nullable LockLostException> leave() {
        Scope scope = watcher;
        if (scope != null) {
            scope.unwatch(this);
        }
        return Hold.leaveAll(holds, this);
    }

    /** Null unless it is the handle of an idempotent call, which is no lock to its user. */
    @Nullable
    Settlement settlement() {
        return holds.get(0).settlement;
    }

    boolean hasCommitted() {
        return Thread.currentThread().equals(committer);
    }

    /** A caller that is told of a failure retries, which would repeat a transaction that has committed. */
    private void report(LockLostException lost) {
        if (!hasCommitted()) {
            lost.fillInStackTrace();
            throw lost;
        }
        logLossAfterCommit(lost);
    }

    static void logLossAfterCommit(LockLostException lost) {
        String outcome = "was lost after its transaction had committed, so the call succeeds.";
        log.warn(new LockException(lost.getLockName(), outcome).getMessage());
    }

    boolean isClosed() {
        return closed.get();
    }

    void guard(@Nullable Body guarded) {
        body = guarded;
    }

    boolean isOrphaned() {
        Body guarded = body;
        return guarded != null && !guarded.isAlive();
    }

    void tellOfLoss() {
        if (isClosed()) {
            return;
        }
        Body guarded = body;
        if (guarded != null) {
            guarded.interrupt();
        }
        synchronized (this) {
            if (listeners != null) {
                listeners.forEach(callbacks::execute);
                listeners = null;
            }
        }
    }
}
