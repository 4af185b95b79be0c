package dev.distlock.core;

import dev.distlock.LockCallback;
import dev.distlock.LockException;
import dev.distlock.LockHandle;
import dev.distlock.LockInterruptedException;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.ReactiveLockTemplate;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The template over any store: adapts the one asynchronous acquire to callers that block, and runs their bodies. */
public final class LockEngine implements LockTemplate, AutoCloseable {

    final Lines lines;
    final LockSettings settings;

    /** Whether its names are the keys of idempotent calls. */
    final boolean settles;

    /** Opens the store, and owns it from here on. */
    public LockEngine(LockStore store, LockSettings settings) {
        this.lines = new Lines(store, Who.thisInstance(settings.applicationName()), Terms.nanos(settings.longHold()));
        this.settings = settings;
        this.settles = false;
        try {
            store.open(lines.owner, lines);
        } catch (RuntimeException refused) {
            lines.timers.stop();
            throw refused;
        }
    }

    private LockEngine(LockEngine locks) {
        this.lines = locks.lines;
        this.settings = locks.settings;
        this.settles = true;
    }

    /**
     * A view for idempotent calls, whose names are apart from those of locks. Its handles have a {@link Settlement},
     * and an acquire that finds a record throws {@link Settled}.
     */
    public LockTemplate settling() {
        return new LockEngine(this);
    }

    /** From now on. */
    public void observeWith(Observer observer) {
        lines.observer = observer;
    }

    public Observer observer() {
        return lines.observer;
    }

    /** As {@link LockStore#force}. It ends as {@link #inspect} does. */
    public CompletableFuture<Boolean> force(String name, long token) {
        return orUnavailable(lines.store.force(name, token), name, "may not have been released: ");
    }

    public CompletableFuture<Checkup> checkup() {
        return lines.store.checkup();
    }

    public RateStore rates() {
        return lines.store.rates();
    }

    /** Fails with {@link LockUnavailableException}, and completes on a thread that must not block. */
    public CompletableFuture<Occupancy> inspect(String name) {
        return orUnavailable(lines.store.inspect(name), name, "cannot be inspected: ");
    }

    /** As {@link LockStore#scan}. But for a bad cursor, it ends as {@link #inspect} does. */
    public CompletableFuture<Scan> scan(String prefix, @Nullable String cursor) {
        return orUnavailable(lines.store.scan(prefix, cursor), prefix + "*", "cannot be listed: ");
    }

    private static <T> CompletableFuture<T> orUnavailable(CompletableFuture<T> reply, String name, String problem) {
        return reply.exceptionally(failure -> {
            if (StoreException.unwrap(failure) instanceof IllegalArgumentException mistake) {
                throw mistake;
            }
            throw new LockUnavailableException(
                    name, problem + StoreException.of(failure).getMessage(), StoreException.unwrap(failure));
        });
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> T execute(LockRequest request, LockCallback<T, X> callback)
            throws X {
        lines.working.incrementAndGet();
        try {
            Body body = enter(take(request, null));
            T result;
            try {
                result = callback.doWithLock(body.handle);
            } catch (Throwable thrown) {
                exitAfter(body, thrown);
                throw thrown;
            }
            body.exit();
            return result;
        } finally {
            lines.working.decrementAndGet();
        }
    }

    @Override
    public LockHandle acquire(LockRequest request) {
        Handle handle = take(request, null);
        Scope.open().watch(handle);
        return handle;
    }

    private Handle take(LockRequest request, @Nullable Owner owner) {
        try {
            return await(request, true, owner);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LockInterruptedException(request.getNames().get(0), e);
        }
    }

    @Override
    public CompletableFuture<LockHandle> acquireAsync(LockRequest request) {
        CompletableFuture<LockHandle> result = new CompletableFuture<>();
        Acquisition acquisition = Acquisition.start(this, request, false, null);
        deliverLater(acquisition, result);
        return result;
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> executeAsync(
            LockRequest request, LockCallback<? extends CompletionStage<T>, ?> callback) {
        return new LockedFuture<T>(new AsyncCall(this, request, null, null)).run(callback);
    }

    @Override
    public ReactiveLockTemplate reactive() {
        return new ReactiveLocks(this);
    }

    /**
     * Acquires for asynchronous work. A caller in a transaction waits here, or its work would leave that behind. So
     * does one between a lock and an idempotent call, since each must see the transactions of the other.
     */
    void grant(LockRequest request, @Nullable Owner owner, CompletableFuture<Handle> result) {
        if (settles ? Callbacks.callerIsBound() : Transactions.isActive() || Scope.isSettling()) {
            try {
                result.complete(take(request, owner));
            } catch (LockException | Settled refused) {
                result.completeExceptionally(refused);
            }
            return;
        }
        Acquisition acquisition = Acquisition.start(this, request, false, owner);
        if (acquisition.isDone()) {
            deliver(acquisition, result);
        } else {
            deliverLater(acquisition, result);
        }
    }

    private static void deliverLater(Acquisition acquisition, CompletableFuture<? super Handle> result) {
        Runnable delivery = Callbacks.withCallersContext(() -> deliver(acquisition, result));
        acquisition.whenComplete((holds, failure) -> Callbacks.POOL.execute(delivery));
        // However the caller ends the future (cancel, orTimeout, complete), the wait ends with it.
        result.whenComplete((handle, failure) -> acquisition.cancel(false));
    }

    private static void deliver(Acquisition finished, CompletableFuture<? super Handle> result) {
        finished.whenComplete((holds, failure) -> {
            if (failure != null) {
                result.completeExceptionally(failure);
                return;
            }
            Handle handle = finished.toHandle(Callbacks.POOL);
            if (!result.complete(handle)) {
                handle.closeAsync();
            }
        });
    }

    /** The request behind the JDK's interface. */
    public Lock asLock(LockRequest request) {
        return new JdkLock(this, request);
    }

    /** Takes the name from its holders in this process and frees it, for users' tests. Says whether it had any. */
    public boolean revoke(String name) {
        return Revocation.of(lines.named(name));
    }

    /** Fails those who wait now, and makes later calls try once. Holders are not disturbed. */
    public void stopWaiting() {
        lines.setStopping(true);
    }

    public void resumeWaiting() {
        lines.setStopping(false);
    }

    /** Whether this process holds nothing, waits for nothing and has no timer set. */
    public boolean isIdle() {
        return lines.isEmpty();
    }

    @Override
    public void close() {
        lines.close();
    }

    Handle await(LockRequest request, boolean interruptible, @Nullable Owner owner) throws InterruptedException {
        if (interruptible && Thread.interrupted()) {
            throw new InterruptedException();
        }
        Acquisition acquisition = Acquisition.start(this, request, true, owner);
        try {
            Parking.await(acquisition, interruptible);
            acquisition.get();
        } catch (InterruptedException e) {
            acquisition.abandon();
            throw e;
        } catch (ExecutionException e) {
            // It was made on one of the library's threads, whose stack says nothing.
            throw (RuntimeException) Objects.requireNonNull(e.getCause()).fillInStackTrace();
        }
        return acquisition.toHandle(Callbacks.POOL);
    }

    /** Puts this thread inside the lock, unless it has been lost already. */
    Body enter(Handle handle) {
        Body body = stepInto(handle);
        try {
            handle.ensureHeld();
        } catch (LockLostException lost) {
            exitAfter(body, lost);
            throw lost;
        }
        return body;
    }

    Body stepInto(Handle handle) {
        return Scope.open().enter(handle, settings.interruptOnLoss());
    }

    private static void exitAfter(Body body, Throwable thrown) {
        try {
            body.exit();
        } catch (LockLostException lost) {
            addLoss(thrown, lost);
        }
    }

    static void addLoss(Throwable thrown, @Nullable LockLostException lost) {
        if (lost != null && !(thrown instanceof LockLostException)) {
            thrown.addSuppressed(lost);
        }
    }
}
