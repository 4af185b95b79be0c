package dev.distlock.core;

import dev.distlock.LockLostException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One holder's turn at one name. Re-entry adds handles to it, and the last to leave releases it. Thread-safe. */
final class Hold {

    private static final CompletableFuture<?> NO_COMMIT = CompletableFuture.allOf();

    final Lease lease;
    final long token;
    final String thread;

    /** That of the call that was granted it. */
    final Probe probe;

    /** Null unless the name is the key of an idempotent call. */
    final @Nullable Settlement settlement;

    private final List<Handle> handles = new ArrayList<>(1);

    /** The acquisition that was granted it counts as the first user. */
    private int users = 1;

    /** Whether its end is that of its call, for which one hold of several stands. */
    private final AtomicBoolean watched = new AtomicBoolean();

    /** Completes when the commits that have begun under it are over. Guarded by this. */
    private CompletableFuture<?> commits = NO_COMMIT;

    Hold(Lease lease, long token, String thread, Probe probe, @Nullable Settlement settlement) {
        this.probe = probe;
        this.settlement = settlement;
        this.lease = lease;
        this.token = token;
        this.thread = thread;
    }

    void watch() {
        probe.granted();
        watched.set(true);
    }

    private void unwatch() {
        if (watched.compareAndSet(true, false)) {
            probe.released(settlement != null && settlement.outcome() != null);
        }
    }

    /** Counts one more user, unless the last has left. */
    synchronized boolean retain() {
        if (users == 0) {
            return false;
        }
        users++;
        return true;
    }

    /** Counts a second user, if there is just one. */
    synchronized boolean retainIfAlone() {
        return users == 1 && retain();
    }

    /** Makes the handle of a counted user hear of a loss. */
    synchronized void attach(Handle handle) {
        handles.add(handle);
    }

    /** Leaves all the holds at once, and gives the first loss among them, if any. */
    static CompletableFuture<@Nullable LockLostException> leaveAll(Collection<Hold> holds, @Nullable Handle handle) {
        CompletableFuture<@Nullable LockLostException> all = CompletableFuture.completedFuture(null);
        for (Hold hold : holds) {
            all = all.thenCombine(
                    hold.leave(handle),
                    (first, loss) -> first != null || loss == null ? first : loss.of(hold.lease.name()));
        }
        return all;
    }

    /** Counts one user out, and says what had ended the lease early, if anything. */
    CompletableFuture<@Nullable Loss> leave(@Nullable Handle handle) {
        boolean last;
        synchronized (this) {
            handles.remove(handle);
            last = --users == 0;
        }
        if (last) {
            unwatch();
        }
        return last ? lease.release() : CompletableFuture.<@Nullable Loss>completedFuture(lease.loss());
    }

    /** Call it before the last check of the lock, so that a loss either vetoes the commit or finds it here. */
    synchronized void countCommit(CompletableFuture<?> end) {
        commits = commits.isDone() ? end : CompletableFuture.allOf(commits, end);
    }

    synchronized CompletableFuture<?> commitsEnded() {
        return commits;
    }

    void ensureHeld() {
        Loss loss = lease.loss();
        if (loss != null) {
            throw loss.of(lease.name());
        }
    }

    void onLost() {
        // A lost lock may never be released. An idempotent call always ends, and only then knows its outcome.
        if (settlement == null) {
            unwatch();
        }
        List<Handle> told;
        synchronized (this) {
            told = List.copyOf(handles);
        }
        told.forEach(Handle::tellOfLoss);
    }

    /** Whether only threads that have died could release it. */
    synchronized boolean isOrphaned() {
        for (Handle handle : handles) {
            if (!handle.isOrphaned()) {
                return false;
            }
        }
        return !handles.isEmpty();
    }
}
