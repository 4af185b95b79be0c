package dev.distlock.core;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The table of names that this process holds or waits for, and what their lines share. Any thread may use it. */
final class Lines implements LockStore.Listener {

    /** A fair waiter has a line to itself, so that its place in the store's queue is the only order. */
    record Key(String name, Terms terms, long fairTicket) {}

    private static final Duration WORK_WAIT = Duration.ofSeconds(10);

    final LockStore store;
    final String owner;
    final Timers timers = new Timers();
    final Releases releases;
    final MinimumHolds minimumHolds = new MinimumHolds(this);
    final long longHold;
    volatile Observer observer = Observer.NONE;

    /** Who to tell of a grant to a queued claim. */
    final Map<Long, Contender> contenders = new ConcurrentHashMap<>();

    /** How many callbacks, futures, subscriptions and transactions are running under a lock. A shutdown waits. */
    final AtomicLong working = new AtomicLong();

    private final Map<Key, Line> table = new ConcurrentHashMap<>();
    private final AtomicLong ids = new AtomicLong();
    private volatile boolean stopping;
    private volatile boolean closing;
    private volatile boolean closed;

    Lines(LockStore store, String owner, long longHold) {
        this.longHold = longHold;
        this.store = store;
        this.owner = owner;
        this.releases = new Releases(store, timers);
    }

    /** The one way in which a name is acquired. */
    Waiter join(String name, Terms terms, Patience patience) {
        Waiter waiter = new Waiter(name, patience);
        join(new Key(name, terms, terms.fair() ? nextId() : 0), waiter);
        return waiter;
    }

    void join(Key key, Waiter waiter) {
        table.computeIfAbsent(key, k -> new Line(this, k)).join(waiter);
    }

    List<Line> named(String name) {
        return table.entrySet().stream()
                .filter(entry -> entry.getKey().name().equals(name))
                .map(Map.Entry::getValue)
                .toList();
    }

    void remove(Key key) {
        table.remove(key);
    }

    long nextId() {
        return ids.incrementAndGet();
    }

    boolean isStopping() {
        return stopping;
    }

    void setStopping(boolean stopping) {
        this.stopping = stopping;
        if (stopping) {
            table.values().forEach(Line::dismissWaiters);
        }
    }

    /**
     * Lets running work finish under its locks. Those who still hold one after that are told, and it is left to run
     * out in the store, since their work may go on.
     */
    void close() {
        closing = true;
        setStopping(true);
        Parking.awaitZero(working, WORK_WAIT);
        closed = true;
        setStopping(true);
        table.values().forEach(line -> line.forEachLease(lease -> lease.lose(Loss.SHUT_DOWN)));
        releases.awaitConfirmed();
        store.close();
        timers.stop();
    }

    /** Whether a new call is refused. Work that a shutdown is waiting for may need further locks to finish. */
    boolean refuses(@Nullable Owner caller) {
        return closing && caller == null;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isEmpty() {
        return table.isEmpty() && contenders.isEmpty() && minimumHolds.isEmpty() && timers.isEmpty();
    }

    @Override
    public void granted(long claimId, int attempt, long token) {
        Contender contender = contenders.get(claimId);
        if (contender != null) {
            contender.hear(attempt, token);
        }
    }

    @Override
    public void forced(long claimId) {
        minimumHolds.drop(claimId);
        table.values()
                .forEach(line -> line.forEachLease(lease -> {
                    if (lease.isOf(claimId)) {
                        lease.onForced();
                    }
                }));
    }

    @Override
    public void tenureChanged() {
        table.values().forEach(line -> line.forEachLease(Lease::checkTenure));
        minimumHolds.checkTenures();
    }
}
