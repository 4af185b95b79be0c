package dev.distlock.redlock;

import dev.distlock.core.Answer;
import dev.distlock.core.Claim;
import dev.distlock.core.LockStore;
import dev.distlock.core.Releases;
import dev.distlock.core.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A bid's claim on one node. Once ended it is never used again, so that its release, however late, cannot undo the
 * grant of a later round. It belongs to its bid's mailbox.
 */
final class Stake {

    /** What the node may know of the claim. */
    private enum Trace {
        NONE,
        KNOWN,
        STRAY
    }

    final long id;

    private final Node node;
    private final Claim claim;
    private CompletableFuture<Trace> trace = CompletableFuture.completedFuture(Trace.NONE);
    private long leaseMillis;

    Stake(Node node, Claim claim, long id) {
        this.node = node;
        this.id = id;
        this.claim = on(claim);
    }

    CompletableFuture<Answer> acquire(long lease, int attempt) {
        leaseMillis = lease;
        return traced(node.ask(() -> node.store.acquire(claim, lease, attempt)), attempt != LockStore.ONCE);
    }

    CompletableFuture<Answer> renew(Claim current, long lease, long token, boolean retake) {
        leaseMillis = Math.max(leaseMillis, lease);
        CompletableFuture<Answer> reply = node.ask(() -> node.store.renew(on(current), lease, token, retake));
        return retake ? traced(reply, false) : reply;
    }

    /** Releases it once its requests have ended, unless they are known to have left nothing. Says if it was held. */
    CompletableFuture<Boolean> end(long lastToken, long lingerMillis) {
        long lease = TimeUnit.MILLISECONDS.toNanos(leaseMillis);
        long linger = TimeUnit.MILLISECONDS.toNanos(lingerMillis);
        return trace.thenCompose(left -> left == Trace.NONE
                ? CompletableFuture.completedFuture(false)
                : node.releases.undo(Releases.Ending.of(claim, lastToken, linger, lease, left == Trace.STRAY)));
    }

    private CompletableFuture<Answer> traced(CompletableFuture<Answer> reply, boolean queues) {
        CompletableFuture<Trace> left = reply.handle((answer, failure) -> {
            if (failure != null) {
                return StoreException.of(failure).wasSent() ? Trace.STRAY : Trace.NONE;
            }
            return answer instanceof Answer.Granted || (queues && answer instanceof Answer.Busy)
                    ? Trace.KNOWN
                    : Trace.NONE;
        });
        trace = trace.thenCombine(left, (before, now) -> before.compareTo(now) > 0 ? before : now);
        return reply;
    }

    private Claim on(Claim bid) {
        return new Claim(bid.name(), id, bid.permits(), bid.thread());
    }
}
