package dev.distlock.core;

import dev.distlock.LockHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The locks that one thread is inside, which it may take again at once. It is synchronized because another thread may
 * close a bare handle, or end a transaction that has timed out.
 */
public final class Scope implements Owner {

    private static final ThreadLocal<@Nullable Scope> CURRENT = new ThreadLocal<>();

    /** The same name is another lock in another engine. */
    private record Key(Lines lines, String name) {
        static Key of(Hold hold) {
            return new Key(hold.lease.lines(), hold.lease.name());
        }
    }

    /** Innermost last. JDK locks may be left in any order, so bodies in the middle can be over. */
    private final Deque<Body> bodies = new ArrayDeque<>(2);

    /** One element for each body and transaction that is a counted user of a hold on the name. */
    private final Map<Key, List<Hold>> entries = new HashMap<>(2);

    /** Holds that stay until a transaction of this thread ends. */
    private final Set<Hold> kept = new HashSet<>(0);

    /** Bare handles that this thread acquired. They give no re-entry, but its transactions may be their work. */
    private final Set<Handle> watched = new HashSet<>(0);

    /** Completes at the end of the commit that this thread is in. */
    private @Nullable CompletableFuture<Boolean> commit;

    private Scope() {}

    public static LockHandle currentHandle() {
        Scope scope = CURRENT.get();
        Body body = scope == null ? null : scope.innermost();
        if (body == null) {
            throw new IllegalStateException("This thread is inside no lock. Call LockHandle.current() in an annotated "
                    + "method or an execute callback, and pass the handle to other threads yourself. In a publisher or a coroutine, use "
                    + "ReactiveLockTemplate.currentHandle().");
        }
        return body.handle;
    }

    static @Nullable Scope find() {
        return CURRENT.get();
    }

    /** Whether a transaction of this thread keeps the name so that nobody else can have it. */
    static boolean keepsExclusively(Lines lines, String name) {
        Scope scope = CURRENT.get();
        return scope != null && scope.keeps(new Key(lines, name));
    }

    private synchronized boolean keeps(Key key) {
        return entries.getOrDefault(key, List.of()).stream()
                .anyMatch(hold -> kept.contains(hold) && hold.lease.terms().exclusive());
    }

    static Scope open() {
        Scope scope = CURRENT.get();
        if (scope == null) {
            scope = new Scope();
            CURRENT.set(scope);
        }
        return scope;
    }

    /**
     * Counts one more user of the name's hold, if this thread is inside it. One that only a transaction keeps has room
     * for one handle at a time, since each may travel.
     */
    @Override
    public synchronized @Nullable Hold reenter(Lines lines, String name) {
        List<Hold> holds = entries.getOrDefault(new Key(lines, name), List.of());
        for (Hold hold : holds) {
            boolean onlyKept = kept.contains(hold) && holds.indexOf(hold) == holds.lastIndexOf(hold);
            if (onlyKept ? hold.retainIfAlone() : hold.retain()) {
                return hold;
            }
        }
        return null;
    }

    synchronized Body enter(Handle handle, boolean interruptOnLoss) {
        Body body = new Body(handle, this, interruptOnLoss);
        bodies.addLast(body);
        handle.holds.forEach(this::add);
        handle.guard(body);
        return body;
    }

    synchronized void exit(Body body) {
        while (!bodies.isEmpty() && bodies.getLast().isOver()) {
            bodies.removeLast();
        }
        while (!bodies.isEmpty() && bodies.getFirst().isOver()) {
            bodies.removeFirst();
        }
        body.handle.holds.forEach(this::remove);
    }

    /** An inner body has cleared the interrupt flag, which an outer one may have been counting on. */
    synchronized void repeatInterrupts() {
        bodies.forEach(Body::repeatInterrupt);
    }

    /** Counts a user of the hold on behalf of a transaction, unless one has already. */
    synchronized boolean keep(Hold hold) {
        boolean first = kept.add(hold);
        if (first) {
            hold.retain();
            add(hold);
        }
        return first;
    }

    synchronized void drop(Hold hold) {
        kept.remove(hold);
        remove(hold);
    }

    synchronized void watch(Handle handle) {
        watched.add(handle);
        handle.watcher = this;
    }

    synchronized void unwatch(Handle handle) {
        watched.remove(handle);
        dropIfEmpty();
    }

    /** A lost handle that is never closed must not fail every later transaction of a pooled thread. */
    synchronized void beginTransaction() {
        watched.removeIf(Handle::isWrittenOff);
        dropIfEmpty();
    }

    /** Throws if any lock here is lost. If none is, holds back interrupts and a forced release until {@link #endCommit}. */
    synchronized void beginCommit(boolean readOnly) {
        bodies.forEach(Body::beginCommit);
        CompletableFuture<Boolean> end = commit == null ? new CompletableFuture<>() : commit;
        commit = end;
        kept.forEach(hold -> hold.countCommit(end));
        openHandles().forEach(handle -> handle.holds.forEach(hold -> hold.countCommit(end)));
        try {
            kept.forEach(Hold::ensureHeld);
            // A read that follows a committed write must not make that write look failed.
            openHandles().filter(handle -> !(readOnly && handle.hasCommitted())).forEach(Handle::ensureNotLost);
        } catch (RuntimeException lost) {
            endCommit(false);
            throw lost;
        }
    }

    synchronized void endCommit(boolean wrote) {
        if (wrote) {
            openHandles().forEach(handle -> handle.committer = Thread.currentThread());
        }
        bodies.forEach(Body::endCommit);
        leaveCommit();
    }

    private void leaveCommit() {
        if (commit != null) {
            commit.complete(true);
            commit = null;
        }
    }

    private Stream<Handle> openHandles() {
        return Stream.concat(bodies.stream().map(body -> body.handle), watched.stream())
                .filter(handle -> !handle.isClosed());
    }

    private synchronized @Nullable Body innermost() {
        for (Iterator<Body> outward = bodies.descendingIterator(); outward.hasNext(); ) {
            Body body = outward.next();
            if (!body.isOver() && body.handle.settlement() == null) {
                return body;
            }
        }
        return null;
    }

    /** Whether this thread is inside any lock. */
    static boolean isInside() {
        Scope scope = CURRENT.get();
        return scope != null && scope.hasBodies();
    }

    private synchronized boolean hasBodies() {
        return !bodies.isEmpty();
    }

    /** Whether this thread is running an idempotent call. */
    static boolean isSettling() {
        Scope scope = CURRENT.get();
        return scope != null && scope.hasSettlements();
    }

    private synchronized boolean hasSettlements() {
        for (Body body : bodies) {
            if (body.handle.settlement() != null) {
                return true;
            }
        }
        return false;
    }

    /** Those of the idempotent calls that this thread is running. */
    synchronized void forEachSettlement(Consumer<Settlement> action) {
        for (Body body : bodies) {
            Settlement settlement = body.handle.settlement();
            if (settlement != null) {
                action.accept(settlement);
            }
        }
    }

    private void add(Hold hold) {
        entries.computeIfAbsent(Key.of(hold), key -> new ArrayList<>(2)).add(hold);
    }

    private void remove(Hold hold) {
        entries.computeIfPresent(Key.of(hold), (key, holds) -> {
            holds.remove(holds.lastIndexOf(hold));
            return holds.isEmpty() ? null : holds;
        });
        dropIfEmpty();
    }

    private void dropIfEmpty() {
        if (entries.isEmpty() && watched.isEmpty() && CURRENT.get() == this) {
            CURRENT.remove();
            // The end of a commit that let go of the last lock will not find this scope.
            leaveCommit();
        }
    }
}
