package dev.distlock.local;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.core.LockStore;
import dev.distlock.core.Mailbox;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** The locks that some stores share, as applications share a Redis. Guarded by its own monitor. */
final class LockTable {

    record Id(LockStore.Listener client, long claim) {}

    private static final long SWEEP_MILLIS = 1000;

    final Windows windows = new Windows(this::micros);

    private final NavigableMap<String, LockState<Id>> locks = new TreeMap<>();
    private final List<Runnable> news = new ArrayList<>();

    /** A waiter that is told may release at once and so tell the next, which must not deepen the stack. */
    private final Mailbox messenger = new Mailbox();

    private final long origin = System.nanoTime();

    /** Tokens look as they do on Redis, the time in microseconds, which also stays ahead of local hand-offs. */
    private final long originMicros = System.currentTimeMillis() * 1000;

    private long lastToken;
    private long sweptAt;
    private int clients;

    synchronized void join() {
        clients++;
    }

    /** With the last client go all locks, so that one test's leftovers do not block the next. */
    synchronized void leave() {
        if (--clients == 0) {
            locks.clear();
            windows.clear();
        }
    }

    /** Applies a step to one lock at the present time, and then tells the waiters that it granted. */
    <T> T update(String key, BiFunction<LockState<Id>, Long, T> step) {
        T result;
        List<Runnable> toTell;
        synchronized (this) {
            long now = NANOSECONDS.toMillis(System.nanoTime() - origin);
            LockState<Id> lock = locks.computeIfAbsent(key, absent -> new LockState<>(this::nextToken, this::tell));
            result = step.apply(lock, now);
            if (lock.isVacant(now)) {
                locks.remove(key);
            }
            if (now - sweptAt > SWEEP_MILLIS) {
                sweptAt = now;
                locks.values().removeIf(other -> other.isVacant(now));
            }
            toTell = List.copyOf(news);
            news.clear();
        }
        toTell.forEach(messenger::execute);
        return result;
    }

    /** The first keys that have the prefix and sort after the given one. */
    synchronized List<String> keys(String prefix, String after, int most) {
        var rest = after.compareTo(prefix) < 0 ? locks.tailMap(prefix, true) : locks.tailMap(after, false);
        return rest.keySet().stream()
                .takeWhile(key -> key.startsWith(prefix))
                .limit(most)
                .toList();
    }

    private long nextToken() {
        lastToken = Math.max(lastToken + 1, micros() + 1);
        return lastToken;
    }

    private long micros() {
        return originMicros + NANOSECONDS.toMicros(System.nanoTime() - origin);
    }

    synchronized void raise(long token) {
        lastToken = Math.max(lastToken, token);
    }

    private void tell(Id id, int attempt, long token) {
        news.add(
                token < 0
                        ? () -> id.client().forced(id.claim())
                        : () -> id.client().granted(id.claim(), attempt, token));
    }
}
