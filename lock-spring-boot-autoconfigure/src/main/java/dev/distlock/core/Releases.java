package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.LockException;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Ends claims in the store, and keeps trying in the background until it confirms or the lease is over anyway. */
final class Releases {

    private static final Log log = LogFactory.getLog(Releases.class);
    private static final long RETRY = MILLISECONDS.toNanos(200);

    private final LockStore store;
    private final Timers timers;

    Releases(LockStore store, Timers timers) {
        this.store = store;
        this.timers = timers;
    }

    /** Gives the outcome of the first try. Times are nanoseconds. */
    CompletableFuture<Boolean> release(Claim claim, long lastToken, long linger, long lease) {
        long now = System.nanoTime();
        return send(claim, lastToken, now + linger, now + Math.max(lease, linger))
                .whenComplete((held, failure) -> {
                    if (failure != null) {
                        String problem = "is not released yet; that is being retried, and its lease will end it: "
                                + StoreException.of(failure).getMessage();
                        log.warn(new LockException(claim.name(), problem).getMessage());
                    }
                });
    }

    /** Ends a claim that nobody is waiting on, which may be queued, granted or unknown to the store. */
    void undo(Claim claim, long lease) {
        long now = System.nanoTime();
        send(claim, 0, now, now + lease);
    }

    private CompletableFuture<Boolean> send(Claim claim, long lastToken, long lingerUntil, long expiresAt) {
        long linger = lingerUntil - System.nanoTime();
        return store.release(claim, lastToken, linger > 0 ? NANOSECONDS.toMillis(linger) + 1 : 0)
                .whenComplete((held, failure) -> {
                    if (failure != null && expiresAt - System.nanoTime() > 0) {
                        timers.after(RETRY, () -> send(claim, lastToken, lingerUntil, expiresAt));
                    }
                });
    }
}
