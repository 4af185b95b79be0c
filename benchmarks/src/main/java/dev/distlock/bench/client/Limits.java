package dev.distlock.bench.client;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** One client's rate limiters. Each is set up at its first use, in the warm-up, and kept. Any thread may use it. */
final class Limits {

    static final Duration PERIOD = Duration.ofSeconds(1);

    static final int HIGH = 1_000_000;
    private static final int LOW = 100;

    private final Map<String, BooleanSupplier> limiters = new ConcurrentHashMap<>();
    private final BiFunction<String, Integer, BooleanSupplier> setUp;

    /** From a name and its calls in a period, {@code setUp} makes what asks once and says whether it was allowed. */
    Limits(BiFunction<String, Integer, BooleanSupplier> setUp) {
        this.setUp = setUp;
    }

    /** The body marks the answer, so it runs after a refusal too. */
    Guard guard(Primitive primitive) {
        int limit = primitive == Primitive.LOW_LIMIT ? LOW : HIGH;
        return (claim, body) -> {
            String name = claim.name();
            BooleanSupplier limiter = limiters.computeIfAbsent(name, unused -> setUp.apply(name, limit));
            requireAllowed(limiter.getAsBoolean() || limit == LOW, name);
            body.run();
        };
    }

    /** As {@link #guard}, for limiters that answer later. All have the high limit. */
    static AsyncGuard async(Function<String, Supplier<CompletionStage<Boolean>>> setUp) {
        Map<String, Supplier<CompletionStage<Boolean>>> limiters = new ConcurrentHashMap<>();
        return (claim, body) -> limiters.computeIfAbsent(claim.name(), setUp)
                .get()
                .thenAccept(allowed -> {
                    requireAllowed(allowed, claim.name());
                    body.run();
                });
    }

    static void requireAllowed(boolean allowed, String name) {
        if (!allowed) {
            throw new IllegalStateException(name + " refused a call, in a run that measures allowed ones");
        }
    }
}
