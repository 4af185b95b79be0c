package dev.distlock.core;

import dev.distlock.LockBusyException;
import dev.distlock.LockException;
import dev.distlock.LockLostException;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Takes all the names of one call, or none: the one asynchronous acquire behind every interface.
 *
 * <p>It waits for a name only while it has taken none that sorts after it, so no two calls deadlock. While names come
 * freely it tries twice as many at once each round. One round is out at a time, and its end starts the next.
 */
final class Acquisition extends CompletableFuture<List<Hold>> {

    /** Most calls have few names and find them all free, so they need one round trip. */
    private static final int FIRST_ROUND = 16;

    private final Lines lines;
    private final List<String> names;
    private final List<LockOptions> options;
    private final LockSettings settings;
    private Patience caller;
    private final @Nullable Hold[] holds;

    /** The first name that is not entered again, or -1. A call with none is not observed. */
    private int firstNew = -1;

    private volatile List<Waiter> round = List.of();

    private Acquisition(LockEngine engine, LockRequest request, Patience caller) {
        this.lines = engine.lines;
        this.names =
                engine.settles ? List.of(Claim.IDEMPOTENT + request.getNames().get(0)) : request.getNames();
        this.options = request.getOptions();
        this.settings = engine.settings;
        this.caller = caller;
        this.holds = new Hold[names.size()];
    }

    /** Names that the calling thread is inside, or the given owner, are entered again. */
    static Acquisition start(LockEngine engine, LockRequest request, boolean blocking, @Nullable Owner owner) {
        request.getOptions().forEach(engine.lines.store::check);
        Acquisition acquisition = new Acquisition(engine, request, Patience.ofThisThread(blocking));
        try {
            acquisition.reenter(Owner.either(owner, Scope.find()));
        } catch (LockException refused) {
            acquisition.fail(refused);
            return acquisition;
        }
        acquisition.observe(engine, request);
        // Callers that only try take their first name alone, so that one of them wins.
        acquisition.take(
                0, acquisition.holds.length > 1 && acquisition.patience(0).limit() > 0 ? FIRST_ROUND : 1);
        return acquisition;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!isDone()) {
            completeExceptionally(new CancellationException());
        }
        round.forEach(waiter -> waiter.cancel(false));
        return isCancelled();
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        boolean first = super.completeExceptionally(failure);
        if (first) {
            caller.probe().refused(failure);
        }
        return first;
    }

    private void observe(LockEngine engine, LockRequest request) {
        firstNew = Arrays.asList(holds).indexOf(null);
        if (firstNew >= 0) {
            caller = caller.watchedBy(lines.observer.begin(request, engine.settles, caller.since()));
        }
    }

    /** Gives up the wait, and the locks too if they came first. */
    void abandon() {
        cancel(false);
        thenAccept(taken -> {
            caller.probe().refused(new CancellationException());
            Hold.leaveAll(taken, null);
        });
    }

    private void reenter(@Nullable Owner owner) {
        if (lines.refuses(owner)) {
            throw StoreException.shuttingDown().forLock(names.get(0));
        }
        for (int i = 0; owner != null && i < holds.length; i++) {
            Hold hold = owner.reenter(lines, names.get(i));
            holds[i] = hold;
            if (hold != null) {
                hold.ensureHeld();
                hold.lease.terms().checkReentry(names.get(i), terms(i));
            } else if (caller.blocked() != null && Scope.keepsExclusively(lines, names.get(i))) {
                // The transaction cannot end while its thread waits.
                throw new LockBusyException(
                        names.get(i),
                        Who.describe(lines.owner, caller.thread()),
                        "is kept by this thread's transaction, and an earlier handle or future is still using it. Let that end before you ask again.");
            }
        }
    }

    private void take(int from, int width) {
        List<Integer> indexes = new ArrayList<>(Math.min(width, holds.length));
        for (int i = from; i < holds.length && indexes.size() < width; i++) {
            if (holds[i] == null) {
                indexes.add(i);
            }
        }
        if (indexes.isEmpty() || isDone()) {
            finish();
            return;
        }
        List<Waiter> waiters = new ArrayList<>(indexes.size());
        indexes.forEach(
                i -> waiters.add(lines.join(names.get(i), terms(i), indexes.size() == 1 ? patience(i) : caller)));
        round = waiters;
        if (isCancelled()) {
            cancel(false);
        }
        allOf(waiters.toArray(CompletableFuture<?>[]::new))
                .whenComplete((ignored, failure) -> endRound(indexes, waiters, width));
    }

    private void finish() {
        List<Hold> taken = taken();
        try {
            if (taken.size() > 1) {
                taken.forEach(Hold::ensureHeld);
            }
        } catch (LockLostException lostWhileWaiting) {
            fail(lostWhileWaiting);
            return;
        }
        if (!complete(taken)) {
            Hold.leaveAll(taken, null);
        }
    }

    /** Makes the handle of a finished acquisition, from which moment its bounded holds count. */
    Handle toHandle(Executor callbacks) {
        List<Hold> taken = join();
        for (int i = 0; i < taken.size(); i++) {
            LockOptions asked = options.get(i);
            if (!asked.minHoldTime().isZero() || asked.maxHoldTime() != null) {
                taken.get(i).lease.bound(terms(i));
            }
        }
        if (firstNew >= 0) {
            taken.get(firstNew).watch();
        }
        return Handle.of(names, taken, callbacks);
    }

    private void endRound(List<Integer> indexes, List<Waiter> waiters, int width) {
        Throwable failure = null;
        int missed = 0;
        for (int i = 0; i < waiters.size(); i++) {
            Waiter waiter = waiters.get(i);
            if (failure != null) {
                waiter.thenAccept(hold -> hold.leave(null));
            } else if (waiter.isCompletedExceptionally()) {
                failure = waiter.handle((hold, thrown) -> thrown).join();
                missed = indexes.get(i);
            } else {
                holds[indexes.get(i)] = waiter.join();
            }
        }
        if (failure == null) {
            take(indexes.get(indexes.size() - 1) + 1, width * 2);
        } else if (waiters.size() > 1
                && (failure instanceof LockBusyException || patience(missed).deadline() - System.nanoTime() > 0)) {
            take(missed, 1);
        } else {
            fail(failure);
        }
    }

    private void fail(Throwable failure) {
        CompletableFuture<?> undone = Hold.leaveAll(taken(), null);
        if (failure instanceof LockBusyException) {
            undone.thenRun(() -> completeExceptionally(failure));
        } else {
            completeExceptionally(failure);
        }
    }

    private Terms terms(int index) {
        return Terms.of(options.get(index), settings);
    }

    private Patience patience(int index) {
        return caller.upTo(
                Terms.nanos(Objects.requireNonNullElse(options.get(index).waitTime(), settings.waitTime())));
    }

    private List<Hold> taken() {
        return Arrays.stream(holds).filter(Objects::nonNull).toList();
    }
}
