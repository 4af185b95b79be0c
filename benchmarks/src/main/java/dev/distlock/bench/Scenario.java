package dev.distlock.bench;

import dev.distlock.bench.client.Claim;
import dev.distlock.bench.client.Primitive;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** A shape of load. Each cycle draws from the names at random. */
enum Scenario {
    SOLO(Primitive.EXCLUSIVE, 1, 1, 1_000_000, 0),
    SPREAD(Primitive.EXCLUSIVE, 1, 64, 1_000_000, 0),
    HOT(Primitive.EXCLUSIVE, 4, 8, 1, 20),
    RELAY(Primitive.EXCLUSIVE, 4, 1, 1, 0),
    FAIR(Primitive.FAIR, 4, 8, 1, 20),
    READ_WRITE(Primitive.READ_WRITE, 4, 8, 1, 20),
    SEMAPHORE(Primitive.SEMAPHORE, 4, 8, 1, 20),
    TRANSFERS(Primitive.MULTI, 4, 8, 100, 20),
    LIMIT_ONE(Primitive.LIMIT, 1, 64, 1, 0),
    LIMIT_MANY(Primitive.LIMIT, 1, 64, 1_000, 0),
    LIMIT_SPENT(Primitive.LOW_LIMIT, 1, 64, 1, 0);

    private static final double SHARE_OF_READS = 0.9;

    final Primitive primitive;
    final int clients;
    final int threadsPerClient;
    final int names;
    final int workMicros;

    /** Names of its own, since Redisson keeps each kind in a different Redis type. */
    private final String prefix = label() + ":";

    Scenario(Primitive primitive, int clients, int threadsPerClient, int names, int workMicros) {
        this.primitive = primitive;
        this.clients = clients;
        this.threadsPerClient = threadsPerClient;
        this.names = names;
        this.workMicros = workMicros;
    }

    Claim draw() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int first = random.nextInt(names);
        List<Integer> numbers = primitive == Primitive.MULTI
                ? List.of(first, (first + random.nextInt(1, names)) % names)
                : List.of(first);
        // Like readers, the callers of a limit do not keep each other out.
        boolean reads =
                primitive.isLimit() || (primitive == Primitive.READ_WRITE && random.nextDouble() < SHARE_OF_READS);
        return new Claim(prefix, numbers, reads);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
