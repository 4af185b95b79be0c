package dev.distlock.bench;

import dev.distlock.bench.client.Claim;
import dev.distlock.bench.client.Primitive;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** A feature, the interface that it is called through, and a shape of load. */
enum Scenario {
    SOLO(Primitive.EXCLUSIVE, Shape.SPREAD.by(1, 1)),
    SPREAD(Primitive.EXCLUSIVE, Shape.SPREAD),
    HOT(Primitive.EXCLUSIVE, Shape.HOT),
    RELAY(Primitive.EXCLUSIVE, Shape.of(4, 1, 1)),
    FAIR(Primitive.FAIR, Shape.HOT),
    READ_WRITE(Primitive.READ_WRITE, Shape.HOT),
    SEMAPHORE(Primitive.SEMAPHORE, Shape.HOT),
    TRANSFERS(Primitive.MULTI, Shape.HOT.on(Names.even(100).inCallsOf(2))),
    LIMIT_ONE(Primitive.LIMIT, Shape.of(1, 64, 1)),
    LIMIT_MANY(Primitive.LIMIT, Shape.of(1, 64, 1_000)),
    LIMIT_SPENT(Primitive.LOW_LIMIT, Shape.of(1, 64, 1)),

    ANNOTATION_SPREAD(Primitive.ANNOTATED, Shape.SPREAD),
    ANNOTATION_HOT(Primitive.ANNOTATED, Shape.HOT),
    JDK_SPREAD(Primitive.JDK_LOCK, Shape.SPREAD),
    JDK_HOT(Primitive.JDK_LOCK, Shape.HOT),
    ASYNC_SPREAD(Primitive.ASYNC, Shape.SPREAD.inFlight(2, 128)),
    ASYNC_HOT(Primitive.ASYNC, Shape.HOT.inFlight(1, 8)),
    REACTIVE_SPREAD(Primitive.REACTIVE, Shape.SPREAD.inFlight(2, 128)),
    REACTIVE_HOT(Primitive.REACTIVE, Shape.HOT.inFlight(1, 8)),
    LIMIT_ANNOTATION(Primitive.ANNOTATED_LIMIT, Shape.of(1, 64, 1_000)),
    LIMIT_ASYNC(Primitive.ASYNC_LIMIT, Shape.of(1, 64, 1_000).inFlight(2, 128)),
    IDEMPOTENT_FIRST(Primitive.FIRST_CALL, Shape.SPREAD),
    IDEMPOTENT_DUPLICATE(Primitive.DUPLICATE_CALL, Shape.of(1, 64, 1_000)),
    SKEWED(Primitive.EXCLUSIVE, Shape.HOT.on(Names.skewed(10_000))),
    LONG_NAMES(Primitive.EXCLUSIVE, Shape.SPREAD.on(Names.even(1_000_000).paddedBy(1_000))),
    CROWD_SPREAD(Primitive.EXCLUSIVE, Shape.SPREAD.by(1, 1_000)),
    CROWD_HOT(Primitive.EXCLUSIVE, Shape.HOT.by(4, 250)),
    CLIENTS_2(Primitive.EXCLUSIVE, Shape.HOT.by(2, 16)),
    CLIENTS_16(Primitive.EXCLUSIVE, Shape.HOT.by(16, 2)),
    NAMES_10(Primitive.MULTI, Shape.SPREAD.by(1, 16).on(Names.even(1_000_000).inCallsOf(10))),
    NAMES_1000(Primitive.MULTI, Shape.SPREAD.by(1, 1).on(Names.even(1_000_000).inCallsOf(1_000))),
    HOLD_1MS(Primitive.EXCLUSIVE, Shape.HOT.on(Names.skewed(10_000)).working(Duration.ofMillis(1))),
    HOLD_50MS(Primitive.EXCLUSIVE, Shape.HOT.by(4, 2).working(Duration.ofMillis(50)));

    private static final double SHARE_OF_READS = 0.9;

    final Primitive primitive;

    @SuppressWarnings("ImmutableEnumChecker") // Nothing in it changes, which the checker cannot see.
    final Shape shape;

    /** Names of its own, since Redisson keeps each kind in a different Redis type. */
    private final String prefix;

    Scenario(Primitive primitive, Shape shape) {
        this.primitive = primitive;
        this.shape = shape;
        this.prefix = label() + ":" + "x".repeat(shape.names().padding());
    }

    Claim draw() {
        // Like readers, the callers of what is no lock do not keep each other out.
        boolean reads = !primitive.isLock()
                || (primitive == Primitive.READ_WRITE
                        && ThreadLocalRandom.current().nextDouble() < SHARE_OF_READS);
        return new Claim(prefix, shape.names().draw(), reads);
    }

    /** The plain lock in the shapes that every lock library runs. */
    boolean isBasic() {
        return compareTo(RELAY) <= 0;
    }

    /** Another interface or shape for a feature that is measured above it. It runs on loopback, beside Redisson. */
    boolean isVariation() {
        return compareTo(ANNOTATION_SPREAD) >= 0;
    }

    /** Whether callers often wait for each other. */
    boolean isContended() {
        return primitive.isLock()
                && shape.names().count() < Shape.SPREAD.names().count();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
