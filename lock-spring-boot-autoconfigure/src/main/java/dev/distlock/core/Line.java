package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The callers in this process that want one name on the same terms. They wait here, in order, while a few contenders
 * (one, for an exclusive lock) stand for them in the store. Each grant goes to the caller that has waited longest.
 *
 * <p>A line, its contenders and its leases change only in tasks of its mailbox.
 */
final class Line {

    /** How long past its wait time a caller waits for the store to say anything at all. */
    private static final long ANSWER_TIME = MILLISECONDS.toNanos(1500);

    /** How long a caller with no wait time of its own sits out an outage. */
    private static final long LONGEST_OUTAGE = SECONDS.toNanos(10);

    private static final int MOST_CONTENDERS = 256;

    final Lines lines;
    final Terms terms;
    final Mailbox mailbox = new Mailbox();

    private final Lines.Key key;

    /** Let go of while nobody waits, since an application may hold a million locks. */
    private Set<Waiter> waiters = Collections.emptySet();

    private List<Contender> contenders = List.of();
    private final Collection<Lease> leases;
    private int overdue;
    private boolean retired;

    /** Who has the lock, while that is known to keep the waiters out. */
    private @Nullable String blocker;

    private @Nullable StoreException outage;
    private long outageSince;

    /** The store's grace is not "busy", so it uses up no wait time. */
    private long graceUntil = System.nanoTime() - Terms.FOREVER;

    private long graceSince = graceUntil;

    Line(Lines lines, Lines.Key key) {
        this.lines = lines;
        this.key = key;
        this.terms = key.terms();
        this.leases = terms.exclusive() ? new ArrayList<>(1) : new HashSet<>(2);
    }

    void join(Waiter waiter) {
        post(() -> {
            if (retired) {
                lines.join(key, waiter);
                return;
            }
            waiter.line = this;
            if (lines.isClosed()) {
                waiter.failUnavailable(StoreException.shuttingDown());
            } else if (!waiter.isDone()) {
                if (waiters.isEmpty() && contenders.isEmpty()) {
                    waiters = new LinkedHashSet<>(2);
                    contenders = new ArrayList<>(1);
                }
                waiters.add(waiter);
                checkDeadline(waiter);
            }
        });
    }

    void leave(Waiter waiter) {
        post(() -> remove(waiter));
    }

    void dismissWaiters() {
        post(() -> failAll(waiter -> waiter.failUnavailable(StoreException.shuttingDown())));
    }

    void forEachLease(Consumer<Lease> action) {
        post(() -> List.copyOf(leases).forEach(action));
    }

    /** Runs a task in the mailbox, and then brings the contenders in line with what it changed. */
    void post(Runnable task) {
        mailbox.execute(() -> {
            task.run();
            settle();
        });
    }

    /** Whether anyone would wait for a grant, so that a place in the store's queue is worth having. */
    boolean isPatient() {
        return waiters.size() > overdue;
    }

    void onGranted(Contender contender, Lease lease) {
        contenders.remove(contender);
        leases.add(lease);
        blocker = null;
        outage = null;
        if (!passOn(lease)) {
            lease.abandon();
        }
    }

    void onBusy(String holder) {
        blocker = holder;
        outage = null;
        failOverdue();
    }

    void onNotYet(long nanos) {
        blocker = null;
        outage = null;
        long now = System.nanoTime();
        graceSince = now - graceUntil > 0 ? now : graceSince;
        graceUntil = now + nanos;
    }

    void onMismatch(int permits) {
        failAll(waiter -> waiter.completeExceptionally(terms.mismatch(key.name(), permits)));
    }

    void onSettled(String record) {
        failAll(waiter -> waiter.completeExceptionally(new Settled(record)));
    }

    void onFailure(StoreException failure) {
        long now = System.nanoTime();
        if (outage == null) {
            outageSince = now;
        }
        outage = failure;
        blocker = null;
        if (!failure.isPassing()) {
            failAll(waiter -> waiter.failUnavailable(failure));
        } else if (now - outageSince > LONGEST_OUTAGE) {
            failEach(
                    waiters.stream().filter(waiter -> waiter.patience.limit() == Terms.FOREVER),
                    waiter -> waiter.failUnavailable(failure));
        }
    }

    /** Gives the lease to the first waiter that still wants it, unless that one needs a newer token. */
    boolean passOn(Lease lease) {
        while (!waiters.isEmpty()) {
            Waiter waiter = waiters.iterator().next();
            if (!lease.isNewEnoughFor(waiter.patience)) {
                return false;
            }
            remove(waiter);
            if (waiter.complete(lease.lendTo(waiter.patience))) {
                failOverdue();
                return true;
            }
        }
        return false;
    }

    /** Has the first waiter ready for a hand-off that is about to come. */
    void alertNext() {
        Thread next =
                waiters.isEmpty() ? null : waiters.iterator().next().patience.blocked();
        if (next != null) {
            Parking.alert(next);
        }
    }

    /** The lease was released or lost. */
    void onEnded(Lease lease) {
        leases.remove(lease);
    }

    private void settle() {
        int wanted = Math.min(waiters.size(), room());
        while (contenders.size() > wanted) {
            contenders.remove(contenders.size() - 1).withdraw();
        }
        while (contenders.size() < wanted) {
            String thread = waiters.iterator().next().patience.thread();
            Contender contender = new Contender(this, new Claim(key.name(), lines.nextId(), terms.permits(), thread));
            contenders.add(contender);
            contender.start();
        }
        if (waiters.isEmpty()) {
            waiters = Collections.emptySet();
            contenders = List.of();
            blocker = null;
            if (leases.isEmpty() && !retired) {
                retired = true;
                lines.remove(key);
            }
        }
    }

    private int room() {
        if (terms.exclusive()) {
            return 1 - leases.size();
        }
        return terms.permits() == Claim.SHARED ? MOST_CONTENDERS : Math.min(terms.permits(), MOST_CONTENDERS);
    }

    private void checkDeadline(Waiter waiter) {
        if (!waiters.contains(waiter)) {
            return;
        }
        long now = System.nanoTime();
        long satThrough = Math.min(graceUntil - graceSince, graceUntil - waiter.patience.since());
        long left = waiter.patience.deadline() - now + Math.max(0, satThrough);
        if (!waiter.overdue && (left <= 0 || lines.isStopping())) {
            String holder = knownHolder();
            if (holder != null && asking() == 0) {
                remove(waiter);
                waiter.failBusy(holder, lines.owner);
                return;
            }
            // Only an answer from the store tells a busy lock from an outage.
            waiter.overdue = true;
            overdue++;
            left = outage == null ? ANSWER_TIME : outageSince + ANSWER_TIME - now;
        } else if (waiter.overdue) {
            left = graceUntil + ANSWER_TIME - now;
        }
        if (left > 0) {
            waiter.timer = lines.timers.after(left, () -> post(() -> checkDeadline(waiter)));
        } else {
            remove(waiter);
            waiter.failUnavailable(
                    outage != null
                            ? outage
                            : new StoreException(
                                    "Redis did not answer. Check that it is up and in reach.", true, null));
        }
    }

    private @Nullable String knownHolder() {
        return terms.exclusive() && !leases.isEmpty()
                ? Who.describe(lines.owner, leases.iterator().next().thread())
                : blocker;
    }

    private long asking() {
        return contenders.stream().filter(Contender::isAsking).count();
    }

    private void failOverdue() {
        String holder = overdue > 0 ? knownHolder() : null;
        if (holder == null) {
            return;
        }
        // Answers can come out of order, so each request that is out may still be a grant for one of the first.
        failEach(
                waiters.stream().skip(asking()).filter(waiter -> waiter.overdue),
                waiter -> waiter.failBusy(holder, lines.owner));
    }

    private void failAll(Consumer<Waiter> fail) {
        failEach(waiters.stream(), fail);
    }

    private void failEach(Stream<Waiter> chosen, Consumer<Waiter> fail) {
        for (Waiter waiter : chosen.toList()) {
            remove(waiter);
            fail.accept(waiter);
        }
    }

    private void remove(Waiter waiter) {
        if (waiters.remove(waiter)) {
            Timers.cancel(waiter.timer);
            overdue -= waiter.overdue ? 1 : 0;
        }
    }
}
