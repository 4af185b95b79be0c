package dev.distlock.core;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.distlock.LockCallback;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call whose work outlives the thread that starts it, from its wait to its release. Futures and subscriptions are
 * both adapters over it. Any thread may use it.
 */
final class AsyncCall implements Owner {

    /** Completes on a thread that may run the user's code. */
    final CompletableFuture<Handle> grant = new CompletableFuture<>();

    private final LockEngine engine;

    /** The call inside whose subscription this one was made. */
    private final @Nullable AsyncCall outer;

    /** Set by the start of the work or by giving up, whichever comes first. */
    private final AtomicBoolean decided = new AtomicBoolean();

    private final CompletableFuture<Void> startReturned = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final CompletableFuture<@Nullable LockLostException> released;

    /** Whether a transaction has committed under the lock; open while one is trying to. Guarded by this. */
    private CompletableFuture<Boolean> committed = completedFuture(false);

    AsyncCall(LockEngine engine, LockRequest request, @Nullable AsyncCall outer, @Nullable Owner transaction) {
        this.engine = engine;
        this.outer = outer;
        engine.grant(request, Owner.either(outer, transaction), grant);
        engine.lines.working.incrementAndGet();
        this.released = CompletableFuture.allOf(startReturned, ended)
                .thenCompose(over -> release())
                .whenComplete((lost, failure) -> engine.lines.working.decrementAndGet());
    }

    /** Starts the work, unless the caller has given up. Whatever ends the call, the lock stays until this returns. */
    void start(Runnable work) {
        if (decided.compareAndSet(false, true)) {
            try {
                Transactions.keepUntilTheEnd(grant.join().holds);
                work.run();
            } finally {
                startReturned.complete(null);
            }
        }
    }

    /** Puts this thread inside the lock for the synchronous part of the work, and no longer. */
    <T> T inside(LockCallback<T, ?> callback) throws Throwable {
        Handle handle = grant.join();
        Body body = engine.stepInto(handle);
        try {
            handle.ensureHeld();
            return callback.doWithLock(handle);
        } finally {
            body.stepOut();
            if (handle.hasCommitted()) {
                withOuterCalls().forEach(call -> call.countCommit(completedFuture(true)));
            }
        }
    }

    /** Ends the call if its work has not started. */
    void giveUp() {
        if (decided.compareAndSet(false, true)) {
            startReturned.complete(null);
            ended.complete(null);
        }
    }

    /** Ends the call, whose work is over or has been cancelled. */
    void stop() {
        giveUp();
        ended.complete(null);
    }

    /** Releases the lock, and then gives what the caller must be told: the work's own failure, or else a loss. */
    CompletableFuture<@Nullable Throwable> end(@Nullable Throwable failure) {
        stop();
        return released.thenCombine(committed(), (lost, wrote) -> {
            if (failure != null) {
                LockEngine.addLoss(StoreException.unwrap(failure), lost);
                return failure;
            }
            if (lost != null && wrote) {
                Handle.logLossAfterCommit(lost);
                return null;
            }
            return lost;
        });
    }

    /** Completes if the lock is lost and {@link #end} would say so, which spares work that has committed. */
    CompletableFuture<Void> failingLoss() {
        CompletableFuture<Void> failing = new CompletableFuture<>();
        Runnable judge = () -> committed().thenAccept(wrote -> {
            if (!wrote) {
                failing.complete(null);
            }
        });
        Handle handle = grant.join();
        handle.onLost(judge);
        if (!handle.isHeld()) {
            judge.run();
        }
        return failing;
    }

    /** Call it before the last check of the lock, so that a loss either vetoes the commit or waits for its outcome. */
    synchronized void countCommit(CompletableFuture<Boolean> outcome) {
        committed = committed.thenCombine(outcome, Boolean::logicalOr);
    }

    /** This call and those around it, as far as they are still running. */
    Stream<AsyncCall> withOuterCalls() {
        return Stream.<AsyncCall>iterate(this, call -> call != null, call -> call.outer)
                .filter(call -> !call.ended.isDone());
    }

    @Override
    public @Nullable Hold reenter(Lines lines, String name) {
        for (AsyncCall call : withOuterCalls().toList()) {
            Handle handle = call.grant.join();
            int index = Collections.binarySearch(handle.names(), name);
            if (call.engine.lines == lines
                    && index >= 0
                    && handle.holds.get(index).retain()) {
                return handle.holds.get(index);
            }
        }
        return null;
    }

    private synchronized CompletableFuture<Boolean> committed() {
        return committed;
    }

    private CompletableFuture<@Nullable LockLostException> release() {
        grant.cancel(false);
        if (grant.isCompletedExceptionally()) {
            return CompletableFuture.<@Nullable LockLostException>completedFuture(null);
        }
        return grant.join()
                .closeAsync()
                .handle((done, lost) -> lost == null ? null : (LockLostException) StoreException.unwrap(lost));
    }
}
