package dev.distlock.metrics;

import dev.distlock.LockRequest;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.core.Observer;
import dev.distlock.core.Probe;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Keeps the failures of an application's meter registry from failing a call or leaving a lock behind. */
public final class Shield implements Observer {

    private static final Log log = LogFactory.getLog(Shield.class);

    private final Meters meters;
    private final AtomicBoolean reported = new AtomicBoolean();

    public Shield(Meters meters) {
        this.meters = meters;
    }

    @Override
    public Probe begin(LockRequest request, boolean idempotent) {
        try {
            return new Shielded(meters.begin(request, idempotent));
        } catch (RuntimeException e) {
            report(e);
            return Probe.NONE;
        }
    }

    @Override
    public void decided(RateLimit limit, @Nullable RateDecision decision) {
        safely(() -> meters.decided(limit, decision));
    }

    private void safely(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            report(e);
        }
    }

    private void report(RuntimeException failure) {
        if (!reported.getAndSet(true)) {
            log.error(
                    "The meter registry failed, so some calls are not counted. Check its filters, and that no other meter's name begins with 'distlock.'. This is logged once.",
                    failure);
        }
    }

    private final class Shielded implements Probe {

        private final Probe probe;

        Shielded(Probe probe) {
            this.probe = probe;
        }

        @Override
        public void granted() {
            safely(probe::granted);
        }

        @Override
        public void refused(Throwable failure) {
            safely(() -> probe.refused(failure));
        }

        @Override
        public void released(boolean recorded) {
            safely(() -> probe.released(recorded));
        }

        @Override
        public void renewed(boolean confirmed) {
            safely(() -> probe.renewed(confirmed));
        }

        @Override
        public void lost() {
            safely(probe::lost);
        }

        @Override
        public void heldLong() {
            safely(probe::heldLong);
        }

        @Override
        public void releaseFailed() {
            safely(probe::releaseFailed);
        }
    }
}
