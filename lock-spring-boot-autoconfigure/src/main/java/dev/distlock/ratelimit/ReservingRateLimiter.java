package dev.distlock.ratelimit;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.LockInterruptedException;
import dev.distlock.LockUnavailableException;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import dev.distlock.core.Callbacks;
import dev.distlock.core.LockEngine;
import dev.distlock.core.Observer;
import dev.distlock.core.RateStore;
import dev.distlock.core.Replies;
import dev.distlock.core.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;

/** Reserves each caller's turn in one request, so that waiting costs the store nothing. Any thread may use it. */
public final class ReservingRateLimiter implements RateLimiter {

    /** How long past its wait time a caller asks again. A silent server can take 1.4 s more to fail the last try. */
    private static final long ANSWER_TIME = MILLISECONDS.toNanos(500);

    private static final long RETRY = MILLISECONDS.toNanos(100);

    private final RateStore store;

    private final LockEngine engine;

    public ReservingRateLimiter(LockEngine engine) {
        this.engine = engine;
        this.store = engine.rates();
    }

    @Override
    public RateDecision tryAcquire(RateLimit limit) {
        if (Thread.currentThread().isInterrupted()) {
            throw new LockInterruptedException(limit, new InterruptedException());
        }
        CompletableFuture<RateDecision> decision = decide(limit);
        try {
            return Replies.await(decision, interrupt -> new LockInterruptedException(limit, interrupt));
        } finally {
            decision.cancel(false);
        }
    }

    @Override
    public CompletableFuture<Void> acquireAsync(RateLimit limit) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        if (Callbacks.callerIsBound()) {
            deliver(() -> acquire(limit), result);
            return result;
        }
        CompletableFuture<RateDecision> decision = decide(limit);
        Runnable delivery =
                Callbacks.withCallersContext(() -> deliver(() -> decision.join().orThrow(limit), result));
        decision.whenComplete((decided, failure) -> Callbacks.POOL.execute(delivery));
        result.whenComplete((done, failure) -> decision.cancel(false));
        return result;
    }

    private static void deliver(Runnable check, CompletableFuture<Void> result) {
        try {
            check.run();
            result.complete(null);
        } catch (RuntimeException refused) {
            result.completeExceptionally(StoreException.unwrap(refused));
        }
    }

    private CompletableFuture<RateDecision> decide(RateLimit limit) {
        CompletableFuture<RateDecision> decision = new CompletableFuture<>();
        ask(limit, System.nanoTime() + limit.waitTime().toNanos(), decision);
        Observer observer = engine.observer();
        if (!observer.equals(Observer.NONE)) {
            decision.whenComplete((decided, failure) -> {
                if (!decision.isCancelled()) {
                    observer.decided(limit, decided);
                }
            });
        }
        return decision;
    }

    private void ask(RateLimit limit, long deadline, CompletableFuture<RateDecision> decision) {
        store.reserve(limit).whenComplete((turn, failure) -> {
            if (failure == null) {
                onTurn(turn, decision);
                return;
            }
            StoreException problem = StoreException.of(failure);
            long left = deadline - System.nanoTime();
            if (problem.isPassing() && left + ANSWER_TIME > RETRY && !decision.isDone()) {
                // A request whose reply was lost may have been counted, which errs on the side of the limit.
                RateLimit rest = limit.waitTime(Duration.ofNanos(Math.max(0, left - RETRY)));
                CompletableFuture.delayedExecutor(RETRY, NANOSECONDS, Runnable::run)
                        .execute(() -> ask(rest, deadline, decision));
            } else {
                decision.completeExceptionally(
                        new LockUnavailableException(limit, "could not be checked: " + problem.getMessage(), problem));
            }
        });
    }

    private static void onTurn(RateStore.Turn turn, CompletableFuture<RateDecision> decision) {
        Instant at = Instant.EPOCH.plus(turn.at(), ChronoUnit.MICROS);
        long delay = turn.at() - turn.now();
        if (!turn.reserved()) {
            decision.complete(new RateDecision(false, at, Duration.ofMillis((delay + 999) / 1000)));
        } else if (delay > 0) {
            decision.completeOnTimeout(new RateDecision(true, at, Duration.ZERO), delay, MICROSECONDS);
        } else {
            decision.complete(new RateDecision(true, at, Duration.ZERO));
        }
    }
}
