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
 * A granted claim: renews it, and knows when it ends. Local hand-off lends one lease to several holders in turn.
 *
 * <p>Any thread may call {@link #loss()} and {@link #release}; the rest belongs to its line's mailbox.
 */
final class Lease {

    private static final Log log = LogFactory.getLog(Lease.class);

    /** How long local waiters may pass the lock among themselves before other processes get their turn. */
    private static final long SLICE = MILLISECONDS.toNanos(2);

    /** A provisional grant is short. Most holds end within this delay and never need it extended. */
    private static final long CONFIRM = MILLISECONDS.toNanos(20);

    private static final long RETRY = MILLISECONDS.toNanos(100);

    /** How long a holder that is forced out has between being told and losing the name, so that a commit can land. */
    private static final long FORCED_NOTICE = SECONDS.toNanos(1);

    private final Line line;
    private final Claim claim;
    private final long grantedAt = System.nanoTime();
    private final long firstToken;
    private final boolean spareTokens;

    private final AtomicReference<@Nullable Loss> loss = new AtomicReference<>();
    private volatile long validUntil;
    private volatile Tenure tenure;

    /** The ends of the maximum and the minimum hold, once the holder has all its names. */
    private volatile long holdEnds = grantedAt + Terms.FOREVER;

    private long lingerUntil = grantedAt;

    private @Nullable Hold hold;
    private long firstAskedAt;
    private long renewAt;
    private long timerAt;
    private boolean renewing;
    private boolean ended;
    private boolean stray;
    private boolean overlong;
    private boolean doubted;
    private @Nullable Timeout timer;

    Lease(Line line, Claim claim, Answer.Granted grant, boolean stray) {
        this.stray = stray;
        this.line = line;
        this.claim = claim;
        this.firstToken = grant.token();
        this.spareTokens = grant.spareTokens();
        this.tenure = grant.tenure();
    }

    /** Validity counts from {@code askedAt}, before the request was sent, which is no later than the store counts. */
    void begin(long askedAt, long length, boolean provisional) {
        firstAskedAt = askedAt;
        extend(askedAt, length);
        if (provisional) {
            renewAt = grantedAt + CONFIRM;
        }
        setTimer(grantedAt);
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

    /** Starts the clocks of a call's bounded hold. A call that re-enters may only lengthen the minimum. */
    void bound(Terms asked) {
        line.post(() -> {
            long now = System.nanoTime();
            lingerUntil = now + Math.max(lingerUntil - now, asked.minHold());
            if (asked.equals(line.terms) && line.terms.maxHold() < holdEnds - now) {
                holdEnds = now + line.terms.maxHold();
                validUntil = now + Math.min(validUntil - now, line.terms.maxHold());
            }
            // The store must know of a minimum that ends later than it was told, in case this process dies.
            if (now - grantedAt > CONFIRM || !asked.equals(line.terms)) {
                renewAt = now;
            }
            tick();
        });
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
        if ((next != firstToken || !caller.thread().equals(claim.thread())) && renewAt - grantedAt > CONFIRM) {
            renewAt = grantedAt + CONFIRM;
            setTimer(System.nanoTime());
        }
        return hold;
    }

    /** Null while no other process can be granted the lock. Once it has been seen as lost, it stays lost. */
    @Nullable
    Loss loss() {
        long now = System.nanoTime();
        checkExpiry(now);
        if (!tenure.vouchesAt(now)) {
            lose(Loss.OUT_OF_TOUCH);
        }
        return loss.get();
    }

    void lose(Loss cause) {
        if (loss.compareAndSet(null, cause)) {
            line.post(() -> {
                if (!ended) {
                    end();
                    timer = cause == Loss.FORCED
                            ? line.lines.timers.after(FORCED_NOTICE, () -> line.post(this::abandon))
                            // Its holder may never release it. By then it has run out in the store.
                            : line.lines.timers.after(
                                    Math.max(line.terms.lease(), lingerUntil - System.nanoTime()),
                                    () -> line.lines.store.forget(claim));
                    report(cause);
                    if (hold != null) {
                        hold.onLost();
                    }
                }
            });
        }
    }

    /** After a hand-off the news may be meant for an earlier holder, and a renewal finds out. */
    void onForced() {
        if (token() == firstToken) {
            lose(Loss.FORCED);
        } else {
            doubted = true;
            tick();
        }
    }

    void checkTenure() {
        if (loss() == null && tenure.hasEnded()) {
            renewAt = System.nanoTime();
            tick();
        }
    }

    /**
     * Passes the lock on, and says what had ended it early, if anything.
     */
    CompletableFuture<@Nullable Loss> release() {
        CompletableFuture<@Nullable Loss> done = new CompletableFuture<>();
        line.post(() -> {
            long now = System.nanoTime();
            checkExpiry(now);
            Settlement.Outcome outcome = hold == null || hold.settlement == null ? null : hold.settlement.outcome();
            if (outcome == null && mayHandOff(now) && line.passOn(this)) {
                done.complete(null);
                if (now - grantedAt < (token() - firstToken) * Parking.BRIEF) {
                    line.alertNext();
                }
                return;
            }
            Loss before = loss.get();
            boolean vouched = tenure.vouchesAt(now);
            boolean reported = ended;
            (outcome == null ? giveBack(lingerUntil - now, null) : giveBack(outcome.keep(), outcome.record()))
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
        if (held != null && (held || !tenure.hasEnded())) {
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
                && now - lingerUntil >= 0
                && loss() == null;
    }

    private CompletableFuture<Boolean> giveBack(long linger, @Nullable String record) {
        end();
        return line.lines.releases.release(
                Releases.Ending.of(claim, token() == firstToken ? 0 : token(), linger, line.terms.lease(), stray)
                        .leaving(record));
    }

    private void end() {
        ended = true;
        Timers.cancel(timer);
        line.onEnded(this);
    }

    private long token() {
        return hold == null ? firstToken : hold.token;
    }

    private void checkExpiry(long now) {
        if (now - validUntil >= 0) {
            lose(now - holdEnds >= 0 ? Loss.MAX_HOLD : Loss.EXPIRED);
        }
    }

    private void extend(long askedAt, long length) {
        long reliable = Terms.reliable(length);
        validUntil = askedAt + Math.min(reliable, holdEnds - askedAt);
        renewAt = askedAt + Math.min(length, line.terms.lease()) / 3;
    }

    private void tick() {
        long now = System.nanoTime();
        checkExpiry(now);
        if (hold != null && hold.isOrphaned()) {
            lose(Loss.THREAD_DIED);
        }
        if (ended || loss.get() != null) {
            return;
        }
        if (!renewing && (doubted || now - renewAt >= 0)) {
            renew(now);
            warnIfOverlong(now);
        }
        setTimer(now);
    }

    /** A holder that has stated a maximum knows how long it may take. */
    private void warnIfOverlong(long now) {
        if (!overlong
                && now - grantedAt > line.lines.longHold
                && line.lines.longHold > 0
                && line.terms.maxHold() == Terms.FOREVER) {
            overlong = true;
            probe().heldLong();
            String news = "has been held by thread " + thread() + " for " + NANOSECONDS.toSeconds(now - grantedAt)
                    + "s, with token " + token()
                    + ". If that is as it should be, give it a maxHoldTime or raise distributed-lock.long-hold.";
            log.warn(new LockException(name(), news).getMessage());
        }
    }

    private void report(Loss cause) {
        probe().lost();
        log.warn(cause.of(name()).getMessage());
    }

    private Probe probe() {
        return hold == null ? Probe.NONE : hold.probe;
    }

    /** A timer that is set early enough is left alone, so that a renewal costs one and cancels none. */
    private void setTimer(long now) {
        long delay = Math.min(renewing ? line.terms.lease() / 3 : renewAt - now, validUntil - now);
        if (timer == null || timer.isExpired() || now + delay - timerAt < 0) {
            Timers.cancel(timer);
            timerAt = now + delay;
            timer = line.lines.timers.after(delay, () -> line.post(this::tick));
        }
    }

    private long leaseToAsk(long now) {
        return line.terms.leaseFor(lingerUntil - now, Math.min(holdEnds - now, line.terms.maxHold()));
    }

    private void renew(long now) {
        renewing = true;
        doubted = false;
        long length = leaseToAsk(now);
        boolean retake = tenure.hasEnded();
        // Unlike a plain renewal, a retake that arrives after the release would take the lock.
        stray |= retake;
        Claim current = new Claim(name(), claim.id(), claim.permits(), thread());
        line.lines
                .store
                .renew(current, NANOSECONDS.toMillis(length), token(), retake)
                .whenComplete((answer, failure) -> line.post(() -> onRenewal(answer, now, length, retake)));
    }

    private void onRenewal(@Nullable Answer answer, long askedAt, long length, boolean retake) {
        renewing = false;
        if (ended) {
            return;
        }
        probe().renewed(answer instanceof Answer.Granted);
        if (answer instanceof Answer.Granted grant) {
            // A lock that was taken back is unbroken only if the old tenure vouched for it until now.
            if (retake && loss() != null) {
                return;
            }
            checkExpiry(System.nanoTime());
            tenure = grant.tenure();
            extend(askedAt, length);
            if (tenure.hasEnded() || leaseToAsk(askedAt) > length) {
                renewAt = askedAt;
            }
        } else if (!retake && tenure.hasEnded()) {
            renewAt = askedAt;
        } else if (answer == null) {
            renewAt = System.nanoTime() + Math.min(RETRY, length / 10);
        } else {
            lose(answer.equals(Answer.forced()) ? Loss.FORCED : Loss.GONE);
        }
        tick();
    }
}
