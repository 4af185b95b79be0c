package dev.distlock.bench;

import dev.distlock.bench.client.AsyncGuard;
import dev.distlock.bench.client.Claim;
import dev.distlock.bench.client.Guard;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** One thread's loop of cycles, which ends by itself when the window does. Only that thread touches its tally. */
final class Contender {

    /** Shorter work spins, as computing does. From here on it sleeps, as a call to a database does. */
    private static final long SLEEPS_FROM_NANOS = 1_000_000;

    /** The measured part of a run, on the monotonic clock. */
    record Window(long start, long end) {}

    record Tally(long cycles, Histogram waitNanos) {}

    private final Scenario scenario;
    private final Holders holders;
    private final Window window;
    private final Histogram waitNanos = new Histogram(2);
    private long cycles;

    Contender(Scenario scenario, Holders holders, Window window) {
        this.scenario = scenario;
        this.holders = holders;
        this.window = window;
    }

    Tally contend(Guard guard) throws InterruptedException {
        if (guard instanceof AsyncGuard async) {
            keepInFlight(async);
        } else {
            long now = System.nanoTime();
            while (now < window.end()) {
                Cycle cycle = new Cycle(now);
                guard.run(cycle.claim, cycle);
                now = count(cycle);
            }
        }
        return new Tally(cycles, waitNanos);
    }

    private void keepInFlight(AsyncGuard guard) throws InterruptedException {
        BlockingQueue<CompletableFuture<Cycle>> finished = new LinkedBlockingQueue<>();
        int inFlight = 0;
        long now = System.nanoTime();
        while (now < window.end() || inFlight > 0) {
            if (now < window.end() && inFlight < scenario.shape.callers().callsPerThread()) {
                Cycle cycle = new Cycle(System.nanoTime());
                CompletableFuture<Cycle> call =
                        guard.start(cycle.claim, cycle).toCompletableFuture().thenApply(done -> cycle);
                var unused = call.whenComplete((done, failure) -> finished.add(call));
                inFlight++;
            } else {
                now = count(finished.take().join());
                inFlight--;
            }
        }
    }

    /** Returns the time, which saves the caller a reading of the clock. */
    private long count(Cycle cycle) {
        long now = System.nanoTime();
        if (now >= window.start()) {
            // A wait that outlasts the window counts too, or a starved thread would leave no trace.
            waitNanos.recordValue(cycle.grantedAt - cycle.askedAt);
            cycles += now < window.end() ? 1 : 0;
        }
        return now;
    }

    /** One call, and its body, which an asynchronous guard may run on any thread. */
    private final class Cycle implements Runnable {
        final Claim claim = scenario.draw();
        final long askedAt;
        long grantedAt;

        Cycle(long askedAt) {
            this.askedAt = askedAt;
        }

        @Override
        public void run() {
            holders.enter(claim);
            grantedAt = System.nanoTime();
            long work = scenario.shape.work().toNanos();
            // No work past the window, so that a long queue drains at once.
            long doneAt = Math.min(grantedAt + work, window.end());
            for (long left = doneAt - grantedAt; left > 0; left = doneAt - System.nanoTime()) {
                if (work < SLEEPS_FROM_NANOS) {
                    Thread.onSpinWait();
                } else {
                    LockSupport.parkNanos(left);
                }
            }
            holders.leave(claim);
        }
    }
}
