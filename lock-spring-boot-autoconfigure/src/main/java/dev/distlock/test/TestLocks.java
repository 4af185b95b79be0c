package dev.distlock.test;

import dev.distlock.LockCallback;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.ReactiveLockTemplate;
import dev.distlock.core.Answer;
import dev.distlock.core.Claim;
import dev.distlock.core.LockEngine;
import dev.distlock.core.LockSettings;
import dev.distlock.core.LockStore;
import dev.distlock.local.LocalLockStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Real locks in memory for a plain unit test, which can also play another process or a loss. Each instance has locks of
 * its own. Close it to end its timer thread.
 */
public final class TestLocks implements LockTemplate, AutoCloseable {

    private static final Duration LONGER_THAN_A_TEST = Duration.ofDays(1);

    private final LockEngine engine;
    private final LocalLockStore elsewhere = LocalLockStore.isolated();
    private final AtomicLong claims = new AtomicLong();

    /** Waits 10 seconds for a busy lock, as an application does by default. */
    public TestLocks() {
        this(Duration.ofSeconds(10));
    }

    /** Waits this long for a busy lock, unless the request says otherwise. */
    public TestLocks(Duration waitTime) {
        // A long lease lets a lock outlast a breakpoint.
        engine = new LockEngine(
                elsewhere.peer(), new LockSettings(waitTime, LONGER_THAN_A_TEST, true, Duration.ZERO, "test"));
        elsewhere.open("another process", new NeverWaiting());
    }

    /**
     * Has another process take the lock, until the result is closed.
     *
     * @throws IllegalStateException if the lock is held already
     */
    public OtherHolder holdElsewhere(String name) {
        Claim claim = new Claim(name, claims.incrementAndGet(), 1, "main");
        Answer answer = elsewhere
                .acquire(claim, LONGER_THAN_A_TEST.toMillis(), LockStore.ONCE)
                .join();
        if (!(answer instanceof Answer.Granted)) {
            throw new IllegalStateException(
                    "Lock '" + name + "' cannot be held elsewhere, because it is taken. Release or lose it first.");
        }
        return () -> elsewhere.release(claim, 0, 0).join();
    }

    /**
     * Takes the lock from its holders, as if its key had been deleted. On return {@code isHeld()} is false, a guarded
     * body has been interrupted, and the name is free. {@code onLost} listeners run on their own threads, as always.
     *
     * @throws IllegalStateException if nobody holds the lock through this instance
     */
    public void lose(String name) {
        if (!engine.revoke(name)) {
            throw new IllegalStateException("Lock '" + name + "' cannot be lost, because the code under test does not "
                    + "hold it. Call this while it does, with the whole name, such as stock:A17.");
        }
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> T execute(LockRequest request, LockCallback<T, X> callback)
            throws X {
        return engine.execute(request, callback);
    }

    @Override
    public LockHandle acquire(LockRequest request) {
        return engine.acquire(request);
    }

    @Override
    public CompletableFuture<LockHandle> acquireAsync(LockRequest request) {
        return engine.acquireAsync(request);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> executeAsync(
            LockRequest request, LockCallback<? extends CompletionStage<T>, ?> callback) {
        return engine.executeAsync(request, callback);
    }

    @Override
    public ReactiveLockTemplate reactive() {
        return engine.reactive();
    }

    @Override
    public void close() {
        engine.close();
        elsewhere.close();
    }

    /** The other process's hold on a lock. */
    public interface OtherHolder extends AutoCloseable {

        /** Releases the lock. Twice is harmless. */
        @Override
        void close();
    }

    private static final class NeverWaiting implements LockStore.Listener {

        @Override
        public void granted(long claimId, int attempt, long token) {}

        @Override
        public void forced(long claimId) {}

        @Override
        public void tenureChanged() {}
    }
}
