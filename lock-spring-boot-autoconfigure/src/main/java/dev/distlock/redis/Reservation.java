package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.distlock.RateLimit;
import dev.distlock.core.RateStore;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One request for the turns of several calls on one limit. Any thread may add a call until it is sent. */
final class Reservation extends Operation<Reservation.Turns> {

    /** Well under what the script sheds from a list for each request. */
    private static final int MOST_CALLS = 64;

    /** The script's reply: the first calls found room, and the rest have later turns, negated once they are refused. */
    record Turns(long now, long room, List<Long> later) {

        RateStore.Turn of(int place) {
            long at = place < room ? now : later.get((int) Math.min(place - room, later.size() - 1L));
            return new RateStore.Turn(at > 0, Math.abs(at), now);
        }
    }

    final RateLimit limit;
    final long madeAt = System.nanoTime();

    /** Starts with its maker's call, and is negated when it is sent. */
    private final AtomicInteger calls = new AtomicInteger(1);

    Reservation(byte[] key, RateLimit limit) {
        super(
                Script.RATES,
                key,
                limit.limit() + " " + RateStore.periodMicros(limit) + " " + MICROSECONDS.convert(limit.waitTime()),
                "");
        this.limit = limit;
    }

    /** The call's place among the turns, or -1 if it comes too late. */
    int addCall() {
        int place = calls.getAndUpdate(count -> hasRoom(count) ? count + 1 : count);
        return hasRoom(place) ? place : -1;
    }

    private boolean hasRoom(int count) {
        return count > 0 && count < MOST_CALLS;
    }

    @Override
    void seal() {
        arguments[1] =
                Integer.toString(-calls.updateAndGet(count -> -Math.abs(count))).getBytes(UTF_8);
    }

    @Override
    Turns read(Object reply, Origin origin) {
        List<?> numbers = (List<?>) reply;
        return new Turns(
                (Long) numbers.get(0),
                (Long) numbers.get(1),
                numbers.size() == 2
                        ? List.of()
                        : numbers.stream().skip(2).map(Long.class::cast).toList());
    }
}
