package dev.distlock.soak.client;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How some threads of each client use locks. They work in bursts on the beat of the common clock, so that they collide,
 * and yet leave the machine time to tell a holder of its loss.
 *
 * @param burst how many locks a thread takes on each beat
 * @param longestHold a hold lasts a random time up to this
 */
public record Habit(
        int threads, int burst, Duration beat, Duration longestHold, Function<Random, LockRequest> request) {

    private static final Duration SHORT_LEASE = ofSeconds(2);
    private static final Duration WAIT = ofSeconds(1);

    /** Every kind of lock: briefly, for volume, and for long enough to span a fault. */
    static List<Habit> all(Duration longLease) {
        Stream<Habit> fairOrCounted = Stream.of(
                brief(2, 1, 90, ZERO, random -> one("fair", 1, random).fair()),
                brief(
                        2,
                        1,
                        130,
                        ofMillis(3),
                        random -> one("permits", 1, random).permits(2)),
                lasting(2, longLease, random -> one("long-permits", 1, random).permits(2)));
        return Stream.concat(ofEveryBackend(longLease).stream(), fairOrCounted).toList();
    }

    /** Without the kinds that Redlock refuses. */
    static List<Habit> ofEveryBackend(Duration longLease) {
        return List.of(
                brief(4, 60, 100, ZERO, random -> one("hot", 1, random)),
                brief(1, 3, 70, ZERO, random -> one("spread", 32, random).waitTime(ZERO)),
                brief(1, 1, 70, ZERO, Habit::several),
                brief(2, 1, 110, ofMillis(3), random -> readOrWrite(one("shared", 1, random), random)),
                brief(
                        1,
                        1,
                        170,
                        ofMillis(300),
                        random -> one("bounded", 2, random)
                                .minHoldTime(ofMillis(50))
                                .maxHoldTime(ofMillis(250))),
                brief(1, 1, 50, ofSeconds(4), random -> one("renewed", 2, random)),
                lasting(3, longLease, Habit::longLock),
                lasting(1, longLease, random -> readOrWrite(one("long-shared", 1, random), random)));
    }

    /** One of the exclusive locks that somebody nearly always holds, with a long lease, while others wait. */
    public static LockRequest longLock(Random random) {
        return one("long", 4, random);
    }

    private static Habit brief(
            int threads, int burst, int beatMillis, Duration longestHold, Function<Random, LockRequest> request) {
        return new Habit(
                threads, burst, ofMillis(beatMillis), longestHold, request.andThen(r -> r.leaseTime(SHORT_LEASE)));
    }

    private static Habit lasting(int threads, Duration lease, Function<Random, LockRequest> request) {
        return new Habit(threads, 1, ofMillis(50), lease, request.andThen(r -> r.leaseTime(lease)));
    }

    private static LockRequest several(Random random) {
        return one("spread", 32, random).and(one("spread", 32, random)).and(one("several", 2, random));
    }

    private static LockRequest readOrWrite(LockRequest write, Random random) {
        return random.nextInt(3) == 0 ? write : write.shared();
    }

    private static LockRequest one(String family, int names, Random random) {
        return LockRequest.of(family + ":" + random.nextInt(names)).waitTime(WAIT);
    }
}
