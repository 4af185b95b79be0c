package dev.distlock.metrics;

import dev.distlock.core.Probe;
import dev.distlock.core.Settled;
import io.micrometer.core.instrument.Counter;
import java.util.function.Function;

/** The meters of the idempotent calls that have one tag. It keeps nothing of a call, so all share it. */
final class IdempotentMeters implements Probe {

    private final Counter recordedCalls;
    private final Counter unrecordedCalls;
    private final Counter duplicates;
    private final Function<Throwable, Counter> refused;

    IdempotentMeters(Instruments make) {
        Function<String, Counter> calls =
                outcome -> make.counter("distlock.idempotent.calls", "Idempotent calls", "outcome", outcome);
        recordedCalls = calls.apply("recorded");
        unrecordedCalls = calls.apply("unrecorded");
        duplicates = calls.apply("duplicate");
        refused = Refusal.meters(calls);
    }

    @Override
    public void refused(Throwable failure) {
        (failure instanceof Settled ? duplicates : refused.apply(failure)).increment();
    }

    @Override
    public void released(boolean recorded) {
        (recorded ? recordedCalls : unrecordedCalls).increment();
    }
}
