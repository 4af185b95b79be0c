package dev.distlock.metrics;

import dev.distlock.LockRequest;
import dev.distlock.core.Observer;
import dev.distlock.core.Probe;
import dev.distlock.core.Settled;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;

/**
 * Puts the wait and the hold of a call into the trace that it is part of. A call outside any observation starts none,
 * since it would be a trace of its own that says nothing. An application's handlers run in here, so it needs a
 * {@link Shield}.
 */
public record Spans(ObservationRegistry registry) implements Observer {

    /** What the names of the observations begin with. Timers made of them would repeat those of {@link Meters}. */
    public static final String PREFIX = "distlock.span.";

    @Override
    public Probe begin(LockRequest request, boolean idempotent, long since) {
        Observation parent = registry.getCurrentObservation();
        return parent == null || parent.isNoop() ? Probe.NONE : new Traced(parent, request);
    }

    private final class Traced implements Probe {

        private final Observation parent;
        private final LockRequest request;
        private volatile Observation span = Observation.NOOP;
        private volatile boolean lost;

        Traced(Observation parent, LockRequest request) {
            this.parent = parent;
            this.request = request;
            start("wait");
        }

        @Override
        public void granted() {
            try {
                stop("granted");
            } finally {
                start("hold");
            }
        }

        @Override
        public void refused(Throwable failure) {
            stop(failure instanceof Settled ? "duplicate" : Refusal.of(failure).outcome());
        }

        @Override
        public void released(boolean recorded) {
            stop(lost ? "lost" : "released");
        }

        @Override
        public void lost() {
            lost = true;
        }

        private void start(String phase) {
            // If a handler throws, the span before this one must not be stopped again.
            span = Observation.NOOP;
            span = Observation.createNotStarted(PREFIX + phase, registry)
                    .contextualName(phase + " " + request.getTag())
                    .parentObservation(parent)
                    .lowCardinalityKeyValue("name", request.getTag())
                    .highCardinalityKeyValue("lock", request.getNames().get(0))
                    .start();
        }

        private void stop(String outcome) {
            span.lowCardinalityKeyValue("outcome", outcome).stop();
        }
    }
}
