package dev.distlock.redis;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.RateLimit;
import dev.distlock.core.RateStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rate limits in Redis, and spares it a crowd: calls that come together share one request, and a refusal also
 * answers the calls that are sure to get the same. Any thread may use it.
 */
final class RedisRates implements RateStore {

    /** Limits that fall in one slot displace each other, which costs only a request. */
    private static final int SLOTS = 1024;

    /** How long a refusal is repeated at most, so that deleting a limit's key soon takes effect. */
    private static final long MEMORY = MILLISECONDS.toNanos(100);

    /** Redis gave the turn between these two readings of the monotonic clock. */
    private record Refusal(RateLimit limit, Turn turn, long askedAt, long answeredAt) {

        /** A turn never moves earlier, so this holds until it may be within the wait time, allowing 1% for drift. */
        boolean holdsAt(long now) {
            long age = now - askedAt;
            return age < MEMORY
                    && turn.at() - turn.now() - NANOSECONDS.toMicros(age + age / 100) - 1
                            > MICROSECONDS.convert(limit.waitTime());
        }

        Turn repeatAt(long now) {
            return new Turn(false, turn.at(), turn.now() + NANOSECONDS.toMicros(now - answeredAt));
        }
    }

    private final Deployment deployment;
    private final AtomicReferenceArray<@Nullable Reservation> latest = new AtomicReferenceArray<>(SLOTS);
    private final AtomicReferenceArray<@Nullable Refusal> refusals = new AtomicReferenceArray<>(SLOTS);

    RedisRates(Deployment deployment) {
        this.deployment = deployment;
    }

    @Override
    public CompletableFuture<Turn> reserve(RateLimit limit) {
        int slot = Math.floorMod(limit.hashCode(), SLOTS);
        Refusal refusal = refusals.get(slot);
        if (refusal != null && refusal.limit().equals(limit)) {
            long now = System.nanoTime();
            if (refusal.holdsAt(now)) {
                return CompletableFuture.completedFuture(refusal.repeatAt(now));
            }
        }
        Reservation shared = latest.get(slot);
        int place = shared != null && shared.limit.equals(limit) ? shared.addCall() : -1;
        if (shared != null && place >= 0) {
            return turnOf(shared, place, slot);
        }
        Reservation own = new Reservation(deployment.keys.lock(RateStore.nameOf(limit)), limit);
        latest.set(slot, own);
        deployment.submit(own);
        return turnOf(own, 0, slot);
    }

    private CompletableFuture<Turn> turnOf(Reservation reservation, int place, int slot) {
        return reservation.thenApply(turns -> {
            Turn turn = turns.of(place);
            if (!turn.reserved()) {
                refusals.set(slot, new Refusal(reservation.limit, turn, reservation.madeAt, System.nanoTime()));
            }
            return turn;
        });
    }
}
