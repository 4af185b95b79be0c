package dev.distlock.bench;

import dev.distlock.bench.client.Claim;
import dev.distlock.bench.client.Guard;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;

/** One thread's loop of cycles, which ends by itself when the window does. Only that thread touches it. */
final class Contender implements Callable<Contender.Tally> {

    /** The measured part of a run, on the monotonic clock. */
    record Window(long start, long end) {}

    record Tally(long cycles, Histogram waitNanos) {}

    private final Guard guard;
    private final Scenario scenario;
    private final Holders holders;
    private final Window window;
    private long grantedAt;

    Contender(Guard guard, Scenario scenario, Holders holders, Window window) {
        this.guard = guard;
        this.scenario = scenario;
        this.holders = holders;
        this.window = window;
    }

    @Override
    public Tally call() {
        Histogram waitNanos = new Histogram(2);
        long cycles = 0;
        long now = System.nanoTime();
        while (now < window.end()) {
            long askedAt = now;
            Claim claim = scenario.draw();
            guard.run(claim, () -> hold(claim));
            now = System.nanoTime();
            if (now >= window.start()) {
                // A wait that outlasts the window counts too, or a starved thread would leave no trace.
                waitNanos.recordValue(grantedAt - askedAt);
                cycles += now < window.end() ? 1 : 0;
            }
        }
        return new Tally(cycles, waitNanos);
    }

    private void hold(Claim claim) {
        holders.enter(claim);
        grantedAt = System.nanoTime();
        long doneAt = grantedAt + scenario.workMicros * 1_000L;
        while (System.nanoTime() < doneAt) {
            Thread.onSpinWait();
        }
        holders.leave(claim);
    }
}
