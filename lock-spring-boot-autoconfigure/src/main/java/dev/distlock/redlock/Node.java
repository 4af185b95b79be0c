package dev.distlock.redlock;

import dev.distlock.core.Answer;
import dev.distlock.core.LockStore;
import dev.distlock.core.Releases;
import dev.distlock.core.StoreException;
import dev.distlock.core.Timers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** One of the independent stores. Any thread may use it. */
final class Node {

    private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(200);

    final LockStore store;
    final Releases releases;

    /** Whether its last request failed or was too slow, so that a round that cannot be won need not wait for it. */
    volatile boolean suspect;

    // A race over these costs one request that is sent or skipped needlessly.
    private volatile boolean unanswered;
    private volatile boolean quiet;
    private volatile long nextProbe;
    private volatile StoreException skipped =
            new StoreException("A node does not answer. Check that it is up.", true, null).unsent();

    Node(LockStore store, Timers timers) {
        this.store = store;
        this.releases = new Releases(store, timers);
    }

    /** Sends the request, unless the node has stopped answering: then only one in a while is, to see if it is back. */
    CompletableFuture<Answer> ask(Supplier<CompletableFuture<Answer>> request) {
        long now = System.nanoTime();
        if (!unanswered) {
            nextProbe = now + QUIET;
            unanswered = true;
        } else if (now - nextProbe >= 0) {
            nextProbe = now + QUIET;
            quiet = true;
        } else if (quiet) {
            return CompletableFuture.failedFuture(skipped);
        }
        return request.get().whenComplete((answer, failure) -> {
            if (failure == null) {
                quiet = false;
                unanswered = false;
            } else {
                skipped = new StoreException(
                                String.valueOf(StoreException.of(failure).getMessage()), true, null)
                        .unsent();
            }
        });
    }
}
