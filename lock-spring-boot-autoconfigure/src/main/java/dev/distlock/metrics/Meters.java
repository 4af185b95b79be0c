package dev.distlock.metrics;

import dev.distlock.LockRequest;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.core.Observer;
import dev.distlock.core.Probe;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts and times calls by their tags. All of a tag's meters exist from its first call, so that each rise shows. */
public final class Meters implements Observer {

    /** For a user who passes a key as the tag. */
    private static final int MOST_TAGS = 500;

    private final MeterRegistry registry;
    private final Map<String, LockMeters> locks = new ConcurrentHashMap<>();
    private final Map<String, IdempotentMeters> idempotentCalls = new ConcurrentHashMap<>();
    private final Map<String, RateMeters> rates = new ConcurrentHashMap<>();

    public Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public Probe begin(LockRequest request, boolean idempotent, long since) {
        return idempotent
                ? find(idempotentCalls, request.getTag(), IdempotentMeters::new)
                : find(locks, request.getTag(), LockMeters::new).begin(since);
    }

    @Override
    public void decided(RateLimit limit, @Nullable RateDecision decision) {
        find(rates, limit.tag(), RateMeters::new).count(decision);
    }

    private <M> M find(Map<String, M> known, String tag, Function<Instruments, M> maker) {
        M meters = known.get(tag);
        return meters != null
                ? meters
                : known.computeIfAbsent(
                        known.size() < MOST_TAGS ? tag : "other",
                        absent -> maker.apply(new Instruments(registry, absent)));
    }

    private record RateMeters(Counter allowed, Counter refused, Counter unavailable) {

        RateMeters(Instruments make) {
            this(counter(make, "allowed"), counter(make, "refused"), counter(make, "unavailable"));
        }

        private static Counter counter(Instruments make, String outcome) {
            return make.counter("distlock.rate.calls", "Calls on a rate limit", "outcome", outcome);
        }

        void count(@Nullable RateDecision decision) {
            (decision == null ? unavailable : decision.allowed() ? allowed : refused).increment();
        }
    }
}
