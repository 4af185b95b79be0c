package dev.distlock.core;

import dev.distlock.LockBusyException;
import io.netty.util.Timeout;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One caller's wait for one name. Any thread may cancel it; the rest belongs to its line. */
final class Waiter extends CompletableFuture<Hold> {

    final String name;
    final Patience patience;

    volatile @Nullable Line line;

    @Nullable
    Timeout timer;

    /** Its wait time is over, but it has yet to learn whether the lock is busy. */
    boolean overdue;

    Waiter(String name, Patience patience) {
        this.name = name;
        this.patience = patience;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        Line joined = line;
        if (cancelled && joined != null) {
            joined.leave(this);
        }
        return cancelled;
    }

    void failBusy(String holder, String owner) {
        if (patience.deadline() - System.nanoTime() > 0) {
            // Only a shutdown cuts a wait short, and onBusy must not hide that.
            failUnavailable(StoreException.shuttingDown());
            return;
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(patience.limit());
        String waited = millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms";
        String cure = holder.equals(Who.describe(owner, patience.thread()))
                ? "This thread took it, and a handle from acquire gives no re-entry: close the handle first, or use "
                        + "execute. If other work has the handle or a minimum hold applies, raise waitTime."
                : "Raise waitTime or set onBusy.";
        completeExceptionally(
                new LockBusyException(name, holder, "was still held by " + holder + " after " + waited + ". " + cure));
    }

    void failUnavailable(StoreException cause) {
        completeExceptionally(cause.forLock(name));
    }
}
