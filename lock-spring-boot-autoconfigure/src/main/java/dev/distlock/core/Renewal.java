package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one lease alive in the store, and knows when it ends.
 *
 * <p>Any thread may call {@link #check}; the rest belongs to the mailbox of the lease's line.
 */
final class Renewal {

    /** A provisional grant is short. Most holds end within this delay and never need it extended. */
    private static final long CONFIRM = MILLISECONDS.toNanos(20);

    static final long RETRY = MILLISECONDS.toNanos(100);

    private final Lease lease;

    private volatile long validUntil;
    private volatile Tenure tenure;

    /** The ends of the maximum and the minimum hold, once the holder has all its names. */
    private volatile long holdEnds;

    private long lingerUntil;

    private long renewAt;
    private long timerAt;
    private boolean renewing;
    private boolean stray;
    private boolean doubted;
    private @Nullable Timeout timer;

    Renewal(Lease lease, Tenure tenure, boolean stray) {
        this.lease = lease;
        this.tenure = tenure;
        this.stray = stray;
        this.holdEnds = lease.grantedAt + Terms.FOREVER;
        this.lingerUntil = lease.grantedAt;
    }

    void begin(long askedAt, long length, boolean provisional) {
        extend(askedAt, length);
        if (provisional) {
            renewAt = lease.grantedAt + CONFIRM;
        }
        setTimer(lease.grantedAt);
    }

    void stop() {
        Timers.cancel(timer);
    }

    Tenure tenure() {
        return tenure;
    }

    /** As {@link Releases.Ending#stray}. */
    boolean isStray() {
        return stray;
    }

    /** What is left of the minimum hold, if this is positive. */
    long linger(long now) {
        return lingerUntil - now;
    }

    void bound(Terms asked) {
        long now = System.nanoTime();
        Terms terms = lease.terms();
        lingerUntil = now + Math.max(linger(now), asked.minHold());
        if (asked.equals(terms) && terms.maxHold() < holdEnds - now) {
            holdEnds = now + terms.maxHold();
            validUntil = now + Math.min(validUntil - now, terms.maxHold());
        }
        // The store must know of a minimum that ends later than it was told, in case this process dies.
        if (now - lease.grantedAt > CONFIRM || !asked.equals(terms)) {
            renewAt = now;
        }
        tick();
    }

    /** Brings the store up to date, unless the hold is over in a moment. */
    void confirmSoon() {
        if (renewAt - lease.grantedAt > CONFIRM) {
            renewAt = lease.grantedAt + CONFIRM;
            setTimer(System.nanoTime());
        }
    }

    /** Asks the store, even if a renewal is out already. */
    void doubt() {
        doubted = true;
        tick();
    }

    void checkTenure() {
        if (lease.loss() == null && tenure.hasEnded()) {
            renewAt = System.nanoTime();
            tick();
        }
    }

    /** Declares the lease lost if another process could be granted the lock. */
    void check(long now) {
        checkExpiry(now);
        if (!tenure.vouchesAt(now)) {
            lease.lose(Loss.OUT_OF_TOUCH);
        }
    }

    void checkExpiry(long now) {
        if (now - validUntil >= 0) {
            lease.lose(now - holdEnds >= 0 ? Loss.MAX_HOLD : Loss.EXPIRED);
        }
    }

    private void extend(long askedAt, long length) {
        validUntil = askedAt + Math.min(Terms.reliable(length), holdEnds - askedAt);
        renewAt = askedAt + Math.min(length, lease.terms().lease()) / 3;
    }

    private void tick() {
        long now = System.nanoTime();
        checkExpiry(now);
        if (!lease.isWanted()) {
            return;
        }
        if (!renewing && (doubted || now - renewAt >= 0)) {
            renew(now);
            lease.warnIfOverlong(now);
        }
        setTimer(now);
    }

    /** A timer that is set early enough is left alone, so that a renewal costs one and cancels none. */
    private void setTimer(long now) {
        long delay = Math.min(renewing ? lease.terms().lease() / 3 : renewAt - now, validUntil - now);
        if (timer == null || timer.isExpired() || now + delay - timerAt < 0) {
            Timers.cancel(timer);
            timerAt = now + delay;
            timer = lease.lines().timers.after(delay, () -> lease.post(this::tick));
        }
    }

    private long leaseToAsk(long now) {
        return lease.terms()
                .leaseFor(linger(now), Math.min(holdEnds - now, lease.terms().maxHold()));
    }

    private void renew(long now) {
        renewing = true;
        doubted = false;
        long length = leaseToAsk(now);
        boolean retake = tenure.hasEnded();
        // Unlike a plain renewal, a retake that arrives after the release would take the lock.
        stray |= retake;
        lease.lines()
                .store
                .renew(lease.currentClaim(), NANOSECONDS.toMillis(length), lease.token(), retake)
                .whenComplete((answer, failure) -> lease.post(() -> onAnswer(answer, now, length, retake)));
    }

    private void onAnswer(@Nullable Answer answer, long askedAt, long length, boolean retake) {
        renewing = false;
        if (lease.hasEnded()) {
            return;
        }
        lease.probe().renewed(answer instanceof Answer.Granted);
        if (answer instanceof Answer.Granted grant) {
            // A lock that was taken back is unbroken only if the old tenure vouched for it until now.
            if (retake && lease.loss() != null) {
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
            lease.lose(answer instanceof Answer.Forced ? Loss.FORCED : Loss.GONE);
        }
        tick();
    }
}
