package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Presses one claim on the store until it is granted or withdrawn: the one wait loop. It has one request out at most,
 * so its release can never overtake its acquire. It belongs to its line's mailbox.
 */
final class Contender {

    private static final long PLACE = LockStore.PLACE.toNanos();
    private static final long RETRY = MILLISECONDS.toNanos(100);

    private final Line line;
    private final Claim claim;

    private int attempt;
    private long askedAt;
    private boolean asking;
    private boolean queueing;
    private boolean over;
    private @Nullable Timeout timer;

    /** Whether the store may have an entry for the claim. */
    private boolean known;

    /** Whether a request went unanswered. */
    private boolean stray;

    /** What news of a grant to the last attempt can be trusted on. */
    private @Nullable Tenure place;

    private @Nullable Runnable earlyNews;

    Contender(Line line, Claim claim) {
        this.line = line;
        this.claim = claim;
    }

    void start() {
        line.lines.contenders.put(claim.id(), this);
        ask();
    }

    void withdraw() {
        finish();
        if (asking) {
            line.lines.releases.unconfirmed.incrementAndGet();
        } else {
            undo();
        }
    }

    boolean isAsking() {
        return asking;
    }

    /** News of a grant, from any thread. */
    void hear(int grantedAttempt, long token) {
        line.post(() -> onNews(grantedAttempt, token));
    }

    private void ask() {
        if (over || asking) {
            return;
        }
        Timers.cancel(timer);
        asking = true;
        queueing = line.isPatient();
        place = null;
        attempt++;
        askedAt = System.nanoTime();
        line.lines
                .store
                .acquire(claim, NANOSECONDS.toMillis(lease()), queueing ? attempt : LockStore.ONCE)
                .whenComplete((answer, failure) -> line.post(() -> onReply(answer, failure)));
    }

    private void onReply(Answer answer, @Nullable Throwable failure) {
        asking = false;
        stray |= failure != null && StoreException.of(failure).wasSent();
        known |= stray || answer instanceof Answer.Granted || (queueing && answer instanceof Answer.Busy);
        if (over) {
            undo();
            line.lines.releases.unconfirmed.decrementAndGet();
        } else if (failure != null) {
            onFailure(StoreException.of(failure));
        } else if (answer instanceof Answer.Granted grant) {
            if (!accept(grant, lease(), false)) {
                onFailure(new StoreException(
                        "its grant was out of date when it came. Check the network, or raise leaseTime.", true, null));
            }
        } else if (answer instanceof Answer.Busy busy) {
            onBusy(busy);
        } else if (answer instanceof Answer.NotYet notYet) {
            long delay = MILLISECONDS.toNanos(notYet.retryMillis());
            line.onNotYet(delay);
            askAfter(Math.min(delay, PLACE / 4));
        } else if (answer instanceof Answer.Mismatch mismatch) {
            line.onMismatch(mismatch.permits());
        } else if (answer instanceof Answer.Settled settled) {
            // The record has taken the place of the queue too.
            known = stray;
            line.onSettled(settled.record());
        }
    }

    private void onBusy(Answer.Busy busy) {
        place = busy.tenure();
        Runnable news = earlyNews;
        earlyNews = null;
        if (news != null) {
            news.run();
        }
        if (over) {
            return;
        }
        line.onBusy(busy.holder());
        if (!queueing && line.isPatient()) {
            ask();
        } else if (!asking) {
            askAfter(Math.min(MILLISECONDS.toNanos(busy.retryMillis()), PLACE / 4));
        }
    }

    private void onFailure(StoreException failure) {
        line.onFailure(failure);
        askAfter(RETRY);
    }

    private void onNews(int grantedAttempt, long token) {
        if (over) {
            return;
        }
        if (asking) {
            earlyNews = () -> onNews(grantedAttempt, token);
            return;
        }
        // The grant lasts as long as the place did. News of an earlier attempt may be of one that has run out since.
        long lease = Math.min(line.terms.lease(), PLACE);
        boolean trusted = token > 0
                && grantedAttempt == attempt
                && !line.terms.boundedHold()
                && System.nanoTime() - askedAt < lease / 2;
        if (!trusted || place == null || !accept(new Answer.Granted(token, true, place), lease, true)) {
            ask();
        }
    }

    private boolean accept(Answer.Granted grant, long lease, boolean provisional) {
        long now = System.nanoTime();
        if (now - askedAt >= Terms.reliable(lease)
                || !grant.tenure().vouchesAt(now)
                || grant.tenure().hasEnded()) {
            return false;
        }
        finish();
        Lease granted = new Lease(line, claim, grant, stray);
        granted.begin(askedAt, lease, provisional);
        line.onGranted(this, granted);
        return true;
    }

    private long lease() {
        return line.terms.leaseFor(line.terms.minHold(), line.terms.maxHold());
    }

    private void askAfter(long nanos) {
        timer = line.lines.timers.after(nanos, () -> line.post(this::ask));
    }

    private void finish() {
        over = true;
        Timers.cancel(timer);
        line.lines.contenders.remove(claim.id());
    }

    private void undo() {
        if (known) {
            line.lines.releases.undo(Releases.Ending.of(claim, 0, 0, lease(), stray));
        } else {
            line.lines.store.forget(claim);
        }
    }
}
