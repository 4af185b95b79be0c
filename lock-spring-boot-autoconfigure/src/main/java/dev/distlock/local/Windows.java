package dev.distlock.local;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.distlock.RateLimit;
import dev.distlock.core.RateStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Rate limits in memory, by the same rules as the script in Redis. Guarded by its own monitor. */
final class Windows {

    private static final long SWEEP_MICROS = 1_000_000;

    /** For each limit, when each of its counted turns leaves the window, oldest first. */
    private final Map<String, Deque<Long>> limits = new HashMap<>();

    private final LongSupplier micros;
    private long sweptAt;

    Windows(LongSupplier micros) {
        this.micros = micros;
    }

    synchronized RateStore.Turn reserve(String key, RateLimit limit) {
        long now = micros.getAsLong();
        if (now - sweptAt > SWEEP_MICROS) {
            sweptAt = now;
            limits.values().removeIf(ends -> ends.getLast() <= now);
        }
        Deque<Long> ends = limits.computeIfAbsent(key, absent -> new ArrayDeque<>(1));
        while (!ends.isEmpty() && ends.getFirst() <= now) {
            ends.removeFirst();
        }
        int over = ends.size() - limit.limit();
        long turn = over < 0 ? now : ends.stream().skip(over).findFirst().orElseThrow();
        boolean reserved = turn - now <= MICROSECONDS.convert(limit.waitTime());
        if (reserved) {
            long end = turn + RateStore.periodMicros(limit);
            ends.addLast(ends.isEmpty() ? end : Math.max(end, ends.getLast()));
            if (over >= 0) {
                ends.removeFirst();
            }
        }
        return new RateStore.Turn(reserved, turn, now);
    }

    synchronized void clear() {
        limits.clear();
    }
}
