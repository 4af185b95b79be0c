package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.LockException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Ends claims in the store, and keeps trying in the background until it confirms or the lease is over anyway. */
final class Releases {

    /**
     * One claim's end. Times are on the monotonic clock.
     *
     * @param stray whether a request of the claim went unanswered. It may still be on its way on a connection that was
     *     given up, and take the lock after this release, which is therefore repeated at growing intervals.
     */
    record Ending(Claim claim, long lastToken, long lingerUntil, long expiresAt, boolean stray) {

        static Ending of(Claim claim, long lastToken, long linger, long lease, boolean stray) {
            long now = System.nanoTime();
            return new Ending(claim, lastToken, now + linger, now + Math.max(lease, linger), stray);
        }
    }

    private static final Log log = LogFactory.getLog(Releases.class);
    private static final long RETRY = MILLISECONDS.toNanos(250);

    /** First tries that are out or about to be, for a shutdown to wait for. */
    final AtomicLong unconfirmed = new AtomicLong();

    private final LockStore store;
    private final Timers timers;

    Releases(LockStore store, Timers timers) {
        this.store = store;
        this.timers = timers;
    }

    /** Ends a lease that a holder has used, and gives the outcome of the first try. */
    CompletableFuture<Boolean> release(Ending ending) {
        return undo(ending).whenComplete((held, failure) -> {
            if (failure != null) {
                String problem = "is not released yet; that is being retried, and its lease will end it: "
                        + StoreException.of(failure).getMessage();
                log.warn(new LockException(ending.claim().name(), problem).getMessage());
            }
        });
    }

    /** Ends a claim that may be queued, granted or unknown to the store. */
    CompletableFuture<Boolean> undo(Ending ending) {
        unconfirmed.incrementAndGet();
        return send(ending, RETRY).whenComplete((held, failure) -> unconfirmed.decrementAndGet());
    }

    private CompletableFuture<Boolean> send(Ending ending, long echo) {
        long linger = ending.lingerUntil() - System.nanoTime();
        return store.release(ending.claim(), ending.lastToken(), linger > 0 ? NANOSECONDS.toMillis(linger) + 1 : 0)
                .whenComplete((held, failure) -> {
                    if ((failure != null || ending.stray()) && ending.expiresAt() - System.nanoTime() > 0) {
                        timers.after(
                                failure != null ? RETRY : echo, () -> send(ending, failure != null ? echo : 2 * echo));
                    }
                });
    }
}
