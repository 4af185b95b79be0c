package dev.distlock.bench.client;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/** One client's rate limiters. Each is set up at its first use, in the warm-up, and kept. Any thread may use it. */
final class Limits {

    static final Duration PERIOD = Duration.ofSeconds(1);

    private static final int HIGH = 1_000_000;
    private static final int LOW = 100;

    private final Map<String, BooleanSupplier> limiters = new ConcurrentHashMap<>();
    private final BiFunction<String, Integer, BooleanSupplier> setUp;

    /** From a name and its calls in a period, {@code setUp} makes what asks once and says whether it was allowed. */
    Limits(BiFunction<String, Integer, BooleanSupplier> setUp) {
        this.setUp = setUp;
    }

    /** The body marks the answer, so it runs after a refusal too. */
    Guard guard(Primitive primitive) {
        int limit = primitive == Primitive.LIMIT ? HIGH : LOW;
        return (claim, body) -> {
            BooleanSupplier limiter = limiters.computeIfAbsent(claim.name(), name -> setUp.apply(name, limit));
            if (!limiter.getAsBoolean() && limit == HIGH) {
                throw new IllegalStateException(claim.name() + " refused a call, in a run that measures allowed ones");
            }
            body.run();
        };
    }
}
