package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.LockException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Ends claims in the store, and keeps trying in the background until it confirms or the lease is over anyway. */
public final class Releases {

    /**
     * One claim's end. Times are on the monotonic clock.
     *
     * @param stray whether a request of the claim went unanswered. It may still be on its way on a connection that was
     *     given up, and take the lock after this release, which is therefore repeated at growing intervals.
     * @param record what takes the lock's place for as long as it lingers
     */
    public record Ending(
            Claim claim,
            long lastToken,
            long lingerUntil,
            long expiresAt,
            boolean stray,
            @Nullable String record) {

        public static Ending of(Claim claim, long lastToken, long linger, long lease, boolean stray) {
            long now = System.nanoTime();
            return new Ending(claim, lastToken, now + linger, now + Math.max(lease, linger), stray, null);
        }

        Ending leaving(@Nullable String left) {
            return left == null ? this : new Ending(claim, lastToken, lingerUntil, expiresAt, stray, left);
        }

        boolean hasExpired() {
            return System.nanoTime() - expiresAt >= 0;
        }
    }

    private static final Log log = LogFactory.getLog(Releases.class);
    private static final long RETRY = MILLISECONDS.toNanos(250);
    private static final int PROBES = 16;
    private static final Duration CONFIRMATION = Duration.ofSeconds(1);

    /** First tries that are out or about to be, for a shutdown to wait for. */
    final AtomicLong unconfirmed = new AtomicLong();

    private final LockStore store;
    private final Timers timers;

    /** Those that have failed. While the store is down, only a few of them are tried at a time. */
    private final Queue<Ending> backlog = new ConcurrentLinkedQueue<>();

    private final AtomicBoolean retryDue = new AtomicBoolean();

    public Releases(LockStore store, Timers timers) {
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
    public CompletableFuture<Boolean> undo(Ending ending) {
        unconfirmed.incrementAndGet();
        return send(ending, RETRY).whenComplete((held, failure) -> unconfirmed.decrementAndGet());
    }

    /** Gives first tries a moment to end, before the store is closed. */
    public void awaitConfirmed() {
        Parking.awaitZero(unconfirmed, CONFIRMATION);
    }

    private CompletableFuture<Boolean> send(Ending ending, long echo) {
        long linger = ending.lingerUntil() - System.nanoTime();
        long millis = linger > 0 ? NANOSECONDS.toMillis(linger) + 1 : 0;
        return (ending.record() != null && millis > 0
                        ? store.settle(ending.claim(), ending.record(), millis)
                        : store.release(ending.claim(), ending.lastToken(), millis))
                .whenComplete((held, failure) -> {
                    if (failure != null) {
                        backlog.add(ending);
                        retrySoon();
                    } else if (ending.stray() && !ending.hasExpired()) {
                        timers.after(echo, () -> send(ending, 2 * echo));
                    }
                });
    }

    private void retrySoon() {
        if (retryDue.compareAndSet(false, true)) {
            timers.after(RETRY, this::retry);
        }
    }

    private void retry() {
        retryDue.set(false);
        AtomicBoolean answered = new AtomicBoolean();
        for (Ending probe : take(PROBES)) {
            send(probe, RETRY).thenRun(() -> {
                if (!answered.getAndSet(true)) {
                    take(backlog.size()).forEach(ending -> send(ending, RETRY));
                }
            });
        }
        if (!backlog.isEmpty()) {
            retrySoon();
        }
    }

    private List<Ending> take(int most) {
        return Stream.generate(backlog::poll)
                .takeWhile(Objects::nonNull)
                .filter(ending -> !ending.hasExpired())
                .limit(most)
                .toList();
    }
}
