package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.distlock.LockException;
import io.netty.util.Timeout;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A granted claim, until it is lost or given back. Local hand-off lends one lease to several holders in turn.
 *
 * <p>Any thread may call {@link #loss()} and {@link #release}; the rest belongs to its line's mailbox.
 */
final class Lease {

    private static final Log log = LogFactory.getLog(Lease.class);

    /** How long local waiters may pass the lock among themselves before other processes get their turn. */
    private static final long SLICE = MILLISECONDS.toNanos(2);

    /** How long a holder that is forced out keeps the name once it is told and in no commit, for other writes to land. */
    private static final long FORCED_NOTICE = SECONDS.toNanos(1);

    final long grantedAt = System.nanoTime();

    private final Line line;
    private final Claim claim;
    private final long firstToken;
    private final boolean spareTokens;
    private final Renewal renewal;

    private final AtomicReference<@Nullable Loss> loss = new AtomicReference<>();

    private @Nullable Hold hold;
    private long firstAskedAt;
    private boolean ended;
    private boolean overlong;

    /** Ends a lost lease whose holder does not release it. */
    private @Nullable Timeout cleanUp;

    Lease(Line line, Claim claim, Answer.Granted grant, boolean stray) {
        this.line = line;
        this.claim = claim;
        this.firstToken = grant.token();
        this.spareTokens = grant.spareTokens();
        this.renewal = new Renewal(this, grant.tenure(), stray);
    }

    /** Validity counts from {@code askedAt}, before the request was sent, which is no later than the store counts. */
    void begin(long askedAt, long length, boolean provisional) {
        firstAskedAt = askedAt;
        renewal.begin(askedAt, length, provisional);
    }

    void post(Runnable task) {
        line.post(task);
    }

    Lines lines() {
        return line.lines;
    }

    Terms terms() {
        return line.terms;
    }

    String name() {
        return claim.name();
    }

    boolean isOf(long claimId) {
        return claim.id() == claimId;
    }

    String thread() {
        return hold == null ? claim.thread() : hold.thread;
    }

    long token() {
        return hold == null ? firstToken : hold.token;
    }

    Claim currentClaim() {
        return new Claim(name(), claim.id(), claim.permits(), thread());
    }

    Probe probe() {
        return hold == null ? Probe.NONE : hold.probe;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Whether it is still to be renewed. One that nobody is left to release is lost. */
    boolean isWanted() {
        if (hold != null && hold.isOrphaned()) {
            lose(Loss.THREAD_DIED);
        }
        return !ended && loss.get() == null;
    }

    /** Starts the clocks of a call's bounded hold. A call that re-enters may only lengthen the minimum. */
    void bound(Terms asked) {
        line.post(() -> renewal.bound(asked));
    }

    /**
     * Whether its token is sure to exceed all that were known when the caller began. Unless the lock is exclusive,
     * others may have come and gone while this grant was on its way.
     */
    boolean isNewEnoughFor(Patience caller) {
        return line.terms.exclusive() || firstAskedAt - caller.since() >= 0;
    }

    Hold lendTo(Patience caller) {
        long next = hold == null ? firstToken : hold.token + 1;
        hold = new Hold(this, next, caller.thread(), caller.probe(), claim.isIdempotent() ? new Settlement() : null);
        // If this hold lasts, operators must see its own thread and token.
        if (next != firstToken || !caller.thread().equals(claim.thread())) {
            renewal.confirmSoon();
        }
        return hold;
    }

    /** Null while no other process can be granted the lock. Once it has been seen as lost, it stays lost. */
    @Nullable
    Loss loss() {
        renewal.check(System.nanoTime());
        return loss.get();
    }

    void lose(Loss cause) {
        if (loss.compareAndSet(null, cause)) {
            line.post(() -> {
                if (!ended) {
                    end();
                    // Its holder may never release it. By then it has run out in the store.
                    cleanUp = line.lines.timers.after(
                            Math.max(line.terms.lease(), renewal.linger(System.nanoTime())),
                            () -> line.lines.store.forget(claim));
                    if (cause == Loss.FORCED && hold != null) {
                        hold.commitsEnded().thenRun(() -> line.post(this::giveNotice));
                    }
                    report(cause);
                    if (hold != null) {
                        hold.onLost();
                    }
                }
            });
        }
    }

    /** Does nothing if the holder has released the lease meanwhile, or it has run out. */
    private void giveNotice() {
        if (cleanUp != null && cleanUp.cancel()) {
            cleanUp = line.lines.timers.after(FORCED_NOTICE, () -> line.post(this::abandon));
        }
    }

    /** After a hand-off the news may be meant for an earlier holder, and a renewal finds out. */
    void onForced() {
        if (token() == firstToken) {
            lose(Loss.FORCED);
        } else {
            renewal.doubt();
        }
    }

    void checkTenure() {
        renewal.checkTenure();
    }

    /**
     * Passes the lock on, and says what had ended it early, if anything.
     */
    CompletableFuture<@Nullable Loss> release() {
        CompletableFuture<@Nullable Loss> done = new CompletableFuture<>();
        line.post(() -> {
            long now = System.nanoTime();
            renewal.checkExpiry(now);
            Settlement.Outcome outcome = hold == null || hold.settlement == null ? null : hold.settlement.outcome();
            if (outcome == null && mayHandOff(now) && line.passOn(this)) {
                done.complete(null);
                if (now - grantedAt < (token() - firstToken) * Parking.BRIEF) {
                    line.alertNext();
                }
                return;
            }
            Loss before = loss.get();
            boolean vouched = renewal.tenure().vouchesAt(now);
            boolean reported = ended;
            (outcome == null ? giveBack(renewal.linger(now), null) : giveBack(outcome.keep(), outcome.record()))
                    .whenComplete((held, failure) -> {
                        Loss found = before != null ? before : verdict(failure == null ? held : null, vouched);
                        if (failure != null) {
                            probe().releaseFailed();
                        }
                        if (found != null && !reported) {
                            report(found);
                        }
                        done.complete(found);
                    });
        });
        return done;
    }

    void abandon() {
        giveBack(0, null);
    }

    /** The store's word settles it. Without that, or from a successor that never knew the lock, the tenure does. */
    private @Nullable Loss verdict(@Nullable Boolean held, boolean vouched) {
        if (held != null && (held || !renewal.tenure().hasEnded())) {
            return held ? null : Loss.GONE;
        }
        return vouched ? null : Loss.OUT_OF_TOUCH;
    }

    private boolean mayHandOff(long now) {
        long age = now - grantedAt;
        return spareTokens
                && age < SLICE
                && token() - firstToken < NANOSECONDS.toMicros(age)
                && line.terms.exclusive()
                && !line.terms.boundedHold()
                && renewal.linger(now) <= 0
                && loss() == null;
    }

    private CompletableFuture<Boolean> giveBack(long linger, @Nullable String record) {
        end();
        Releases.Ending ending = Releases.Ending.of(
                claim, token() == firstToken ? 0 : token(), linger, line.terms.lease(), renewal.isStray());
        CompletableFuture<Boolean> held = line.lines.releases.release(ending.leaving(record));
        if (linger > 0 && record == null && loss.get() != Loss.FORCED) {
            line.lines.minimumHolds.add(currentClaim(), token(), ending.lingerUntil(), renewal.tenure());
        }
        return held;
    }

    private void end() {
        ended = true;
        renewal.stop();
        Timers.cancel(cleanUp);
        line.onEnded(this);
    }

    /** A holder that has stated a maximum knows how long it may take. */
    void warnIfOverlong(long now) {
        if (!overlong
                && now - grantedAt > line.lines.longHold
                && line.lines.longHold > 0
                && line.terms.maxHold() == Terms.FOREVER) {
            overlong = true;
            probe().heldLong();
            String news = "has been held by thread " + thread() + " for " + NANOSECONDS.toSeconds(now - grantedAt)
                    + "s, with token " + token()
                    + ". If that is as it should be, " + (claim.isIdempotent() ? "" : "give it a maxHoldTime or ")
                    + "raise distributed-lock.long-hold.";
            log.warn(new LockException(name(), news).getMessage());
        }
    }

    private void report(Loss cause) {
        probe().lost();
        log.warn(cause.of(name()).getMessage());
    }
}
