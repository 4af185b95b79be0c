package dev.distlock.redlock;

import dev.distlock.core.LockStore;
import dev.distlock.core.StoreException;
import dev.distlock.core.Timers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The nodes, and what all bids on them share. Any thread may use it. */
final class Quorum {

    final Timers timers = new Timers();
    final List<Node> nodes;
    final int majority;

    /** Whose news a node's grant is, by the id of the claim on that node. */
    final Map<Long, Bid> bidders = new ConcurrentHashMap<>();

    /** Counts down, so that the news of a stake is never taken for that of a claim which went to one node as it was. */
    final AtomicLong ids = new AtomicLong();

    Quorum(List<LockStore> stores) {
        this.nodes = stores.stream().map(store -> new Node(store, timers)).toList();
        this.majority = nodes.size() / 2 + 1;
    }

    /** An earlier node that has turned out to be the same server, or -1. A server has one vote. */
    int twinOf(int node) {
        String identity = nodes.get(node).store.identity();
        for (int i = 0; i < node && !identity.isEmpty(); i++) {
            if (identity.equals(nodes.get(i).store.identity())) {
                return i;
            }
        }
        return -1;
    }

    /** The answers of all the nodes that give one. Fails as one of the others did, unless they are a majority. */
    <T> CompletableFuture<List<T>> askAll(Function<LockStore, CompletableFuture<T>> question) {
        List<CompletableFuture<T>> asked =
                nodes.stream().map(node -> question.apply(node.store)).toList();
        return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
                .handle((all, failure) -> {
                    List<T> answers = asked.stream()
                            .filter(one -> !one.isCompletedExceptionally())
                            .map(CompletableFuture::join)
                            .toList();
                    if (answers.size() < majority) {
                        throw StoreException.of(failure);
                    }
                    return answers;
                });
    }
}
