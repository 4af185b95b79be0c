package dev.distlock.metrics;

import dev.distlock.LockRequest;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.core.Observer;
import dev.distlock.core.Probe;
import dev.distlock.core.Settled;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Puts the wait and the hold of a call into the trace that it is part of, and tells another observer of everything. A
 * call outside any observation starts none, since it would be a trace of its own that says nothing.
 */
public record Spans(ObservationRegistry registry, Observer next) implements Observer {

    /** What the names of the observations begin with. Timers made of them would repeat those of {@link Meters}. */
    public static final String PREFIX = "distlock.span.";

    private static final Log log = LogFactory.getLog(Spans.class);

    @Override
    public Probe begin(LockRequest request, boolean idempotent) {
        Probe probe = next.begin(request, idempotent);
        Observation parent = registry.getCurrentObservation();
        return parent == null || parent.isNoop() ? probe : new Traced(parent, request, probe);
    }

    @Override
    public void decided(RateLimit limit, @Nullable RateDecision decision) {
        next.decided(limit, decision);
    }

    /** An application's handlers run in here, and one that throws must not leave a lock behind. */
    private static void safely(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            log.error("An observation handler failed.", e);
        }
    }

    private final class Traced implements Probe {

        private final Observation parent;
        private final LockRequest request;
        private final Probe probe;
        private volatile Observation span = Observation.NOOP;
        private volatile boolean lost;

        Traced(Observation parent, LockRequest request, Probe probe) {
            this.parent = parent;
            this.request = request;
            this.probe = probe;
            start("wait");
        }

        @Override
        public void granted() {
            probe.granted();
            stop("granted");
            start("hold");
        }

        @Override
        public void refused(Throwable failure) {
            probe.refused(failure);
            stop(failure instanceof Settled ? "duplicate" : Refusal.of(failure).outcome());
        }

        @Override
        public void released(boolean recorded) {
            probe.released(recorded);
            stop(lost ? "lost" : "released");
        }

        @Override
        public void renewed(boolean confirmed) {
            probe.renewed(confirmed);
        }

        @Override
        public void lost() {
            lost = true;
            probe.lost();
        }

        @Override
        public void heldLong() {
            probe.heldLong();
        }

        @Override
        public void releaseFailed() {
            probe.releaseFailed();
        }

        private void start(String phase) {
            span = Observation.NOOP;
            safely(() -> span = Observation.createNotStarted(PREFIX + phase, registry)
                    .contextualName(phase + " " + request.getTag())
                    .parentObservation(parent)
                    .lowCardinalityKeyValue("name", request.getTag())
                    .highCardinalityKeyValue("lock", request.getNames().get(0))
                    .start());
        }

        private void stop(String outcome) {
            safely(() -> span.lowCardinalityKeyValue("outcome", outcome).stop());
        }
    }
}
