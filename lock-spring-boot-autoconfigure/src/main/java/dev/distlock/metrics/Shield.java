package dev.distlock.metrics;

import dev.distlock.LockRequest;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.core.Observer;
import dev.distlock.core.Probe;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Adds an observer that runs an application's code to one that never throws, and keeps its failures from failing a call
 * or leaving a lock behind.
 */
public final class Shield implements Observer {

    private static final Log log = LogFactory.getLog(Shield.class);

    private final Observer trusted;
    private final Observer added;
    private final String advice;
    private final AtomicBoolean reported = new AtomicBoolean();

    /** @param advice what to log when {@code added} first fails */
    public Shield(Observer trusted, Observer added, String advice) {
        this.trusted = trusted;
        this.added = added;
        this.advice = advice;
    }

    @Override
    public Probe begin(LockRequest request, boolean idempotent, long since) {
        Probe first = trusted.begin(request, idempotent, since);
        try {
            Probe second = added.begin(request, idempotent, since);
            return second.equals(Probe.NONE) ? first : new Both(first, second);
        } catch (RuntimeException e) {
            report(e);
            return first;
        }
    }

    @Override
    public void decided(RateLimit limit, @Nullable RateDecision decision) {
        tell(trusted, added, observer -> observer.decided(limit, decision));
    }

    private <T> void tell(T first, T second, Consumer<T> event) {
        event.accept(first);
        try {
            event.accept(second);
        } catch (RuntimeException e) {
            report(e);
        }
    }

    private void report(RuntimeException failure) {
        if (!reported.getAndSet(true)) {
            log.error(advice + " This is logged once.", failure);
        }
    }

    private final class Both implements Probe {

        private final Probe first;
        private final Probe second;

        Both(Probe first, Probe second) {
            this.first = first;
            this.second = second;
        }

        @Override
        public void granted() {
            tell(first, second, Probe::granted);
        }

        @Override
        public void refused(Throwable failure) {
            tell(first, second, probe -> probe.refused(failure));
        }

        @Override
        public void released(boolean recorded) {
            tell(first, second, probe -> probe.released(recorded));
        }

        @Override
        public void renewed(boolean confirmed) {
            tell(first, second, probe -> probe.renewed(confirmed));
        }

        @Override
        public void lost() {
            tell(first, second, Probe::lost);
        }

        @Override
        public void heldLong() {
            tell(first, second, Probe::heldLong);
        }

        @Override
        public void releaseFailed() {
            tell(first, second, Probe::releaseFailed);
        }
    }
}
