package dev.distlock.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.core.Probe;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** The meters of the locks that have one tag. */
final class LockMeters {

    private final Timer granted;
    private final Function<Throwable, Timer> refused;
    private final Timer held;
    private final LongAdder waiters;
    private final LongAdder holders;
    private final Counter confirmedRenewals;
    private final Counter failedRenewals;
    private final Counter losses;
    private final Counter longHolds;
    private final Counter failedReleases;

    LockMeters(Instruments make) {
        Function<String, Timer> waits = outcome ->
                make.timer("distlock.wait", "Time from asking for a lock to the outcome", "outcome", outcome);
        Function<String, Counter> renewals =
                outcome -> make.counter("distlock.renewals", "Renewals of a lease", "outcome", outcome);
        granted = waits.apply("granted");
        refused = Refusal.meters(waits);
        held = make.timer("distlock.hold", "Time from the grant to the release or loss");
        waiters = make.gauge("distlock.waiters", "Calls that wait for a lock");
        holders = make.gauge("distlock.holders", "Calls that hold a lock");
        confirmedRenewals = renewals.apply("confirmed");
        failedRenewals = renewals.apply("failed");
        losses = make.counter("distlock.lost", "Locks that ended under their holders");
        longHolds = make.counter("distlock.long.holds", "Holds that outlasted distributed-lock.long-hold");
        failedReleases = make.counter("distlock.failed.releases", "Releases that had to be retried in the background");
    }

    Probe begin(long since) {
        waiters.increment();
        return new Call(since);
    }

    private final class Call implements Probe {

        /** The start of the wait, and then of the hold. The engine orders the events that use it. */
        private long since;

        Call(long since) {
            this.since = since;
        }

        @Override
        public void granted() {
            holders.increment();
            end(waiters, granted);
        }

        @Override
        public void refused(Throwable failure) {
            end(waiters, refused.apply(failure));
        }

        @Override
        public void released(boolean recorded) {
            end(holders, held);
        }

        @Override
        public void renewed(boolean confirmed) {
            (confirmed ? confirmedRenewals : failedRenewals).increment();
        }

        @Override
        public void lost() {
            losses.increment();
        }

        @Override
        public void heldLong() {
            longHolds.increment();
        }

        @Override
        public void releaseFailed() {
            failedReleases.increment();
        }

        /** The timer comes last, since it may throw. */
        private void end(LongAdder present, Timer times) {
            long start = since;
            since = System.nanoTime();
            present.decrement();
            times.record(since - start, NANOSECONDS);
        }
    }
}
