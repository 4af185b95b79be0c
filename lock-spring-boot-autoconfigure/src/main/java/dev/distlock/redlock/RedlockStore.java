package dev.distlock.redlock;

import dev.distlock.LockOptions;
import dev.distlock.core.Answer;
import dev.distlock.core.Checkup;
import dev.distlock.core.Claim;
import dev.distlock.core.LockStore;
import dev.distlock.core.Occupancy;
import dev.distlock.core.RateStore;
import dev.distlock.core.Scan;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Grants a lock that a majority of independent stores grant. Any two majorities share a node, which refuses one. */
public final class RedlockStore implements LockStore, LockStore.Listener {

    private final Quorum quorum;
    private final Map<Long, Bid> bids = new ConcurrentHashMap<>();
    private final LockStore home;

    private volatile @Nullable Listener listener;

    /** The node at {@code home} alone keeps rate limits and idempotent calls. */
    public RedlockStore(List<LockStore> nodes, int home) {
        if (nodes.size() < 3) {
            throw new IllegalArgumentException("distributed-lock.redlock.nodes has " + nodes.size()
                    + " servers, and no majority of fewer than three survives a failure. List three, or better five.");
        }
        this.quorum = new Quorum(nodes);
        this.home = nodes.get(home);
    }

    /** Throws {@link IllegalArgumentException} for the kinds of lock that a majority does not make safe. */
    public static void checkSupported(LockOptions options) {
        if (options.permits() > 1) {
            throw new IllegalArgumentException(
                    "Redlock has no semaphore: more holders than there are permits could each "
                            + "win a different majority. Remove permits, or use the redis backend.");
        }
        if (options.fair()) {
            throw new IllegalArgumentException("Redlock has no fair lock: its servers can disagree on who came first. "
                    + "Remove fair, or use the redis backend.");
        }
    }

    /** Counts from 0, and says it counting from 1. The addresses are left out, since they may hold passwords. */
    public static String sameServer(int first, int second) {
        return "Entries " + (first + 1) + " and " + (second + 1)
                + " of distributed-lock.redlock.nodes are the same server, "
                + "which would vote twice. List each server once.";
    }

    @Override
    public void check(LockOptions options) {
        checkSupported(options);
    }

    @Override
    public void open(String owner, Listener toTell) {
        listener = toTell;
        quorum.nodes.forEach(node -> node.store.open(owner, this));
        for (int node = 0; node < quorum.nodes.size(); node++) {
            int twin = quorum.twinOf(node);
            if (twin >= 0) {
                close();
                throw new IllegalArgumentException(sameServer(twin, node));
            }
        }
    }

    @Override
    public CompletableFuture<Answer> acquire(Claim claim, long leaseMillis, int attempt) {
        if (claim.isIdempotent()) {
            return home.acquire(claim, leaseMillis, attempt);
        }
        Bid bid = bids.computeIfAbsent(claim.id(), id -> new Bid(quorum, listener(), claim));
        return run(bid, outcome -> bid.acquire(leaseMillis, attempt, outcome));
    }

    @Override
    public CompletableFuture<Answer> renew(Claim claim, long leaseMillis, long token, boolean retake) {
        if (claim.isIdempotent()) {
            return home.renew(claim, leaseMillis, token, retake);
        }
        // A minimum hold is taken back after its release, which ended its bid.
        Bid bid = retake
                ? bids.computeIfAbsent(claim.id(), id -> new Bid(quorum, listener(), claim))
                : bids.get(claim.id());
        return bid == null
                ? CompletableFuture.completedFuture(Answer.gone())
                : run(bid, outcome -> bid.renew(claim, leaseMillis, token, retake, outcome));
    }

    @Override
    public CompletableFuture<Boolean> release(Claim claim, long lastToken, long lingerMillis) {
        if (claim.isIdempotent()) {
            return home.release(claim, lastToken, lingerMillis);
        }
        Bid bid = bids.remove(claim.id());
        return bid == null
                ? CompletableFuture.completedFuture(false)
                : run(bid, outcome -> bid.release(lastToken, lingerMillis, outcome));
    }

    @Override
    public CompletableFuture<Boolean> settle(Claim claim, String record, long keepMillis) {
        return home.settle(claim, record, keepMillis);
    }

    @Override
    public CompletableFuture<Occupancy> inspect(String name) {
        return quorum.askAll(node -> node.inspect(name)).thenApply(views -> Census.merge(views, quorum.majority));
    }

    @Override
    public CompletableFuture<Boolean> force(String name, long token) {
        return quorum.askAll(node -> node.force(name, token)).thenApply(found -> found.contains(true));
    }

    @Override
    public CompletableFuture<Scan> scan(String prefix, @Nullable String cursor) {
        return NodeWalk.step(quorum, prefix, cursor);
    }

    @Override
    public CompletableFuture<Checkup> checkup() {
        return quorum.askAll(LockStore::checkup).thenApply(nodes -> Census.checkup(nodes, quorum.majority));
    }

    @Override
    public RateStore rates() {
        return home.rates();
    }

    @Override
    public void forget(Claim claim) {
        if (!claim.isIdempotent()) {
            release(claim, 0, 0);
        }
    }

    @Override
    public void close() {
        quorum.nodes.forEach(node -> node.releases.awaitConfirmed());
        quorum.nodes.forEach(node -> node.store.close());
        quorum.timers.stop();
    }

    @Override
    public void granted(long claimId, int attempt, long token) {
        Bid bid = quorum.bidders.get(claimId);
        if (bid != null) {
            bid.mailbox.execute(bid::hearNews);
        } else if (claimId > 0) {
            listener().granted(claimId, attempt, token);
        }
    }

    @Override
    public void forced(long claimId) {
        Bid bid = quorum.bidders.get(claimId);
        if (bid != null) {
            listener().forced(bid.claim.id());
        }
    }

    @Override
    public void tenureChanged() {
        listener().tenureChanged();
    }

    boolean isIdle() {
        return bids.isEmpty() && quorum.bidders.isEmpty();
    }

    private Listener listener() {
        return Objects.requireNonNull(listener, "The store is not open");
    }

    private static <T> CompletableFuture<T> run(Bid bid, Consumer<CompletableFuture<T>> step) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        bid.mailbox.execute(() -> step.accept(outcome));
        return outcome;
    }
}
