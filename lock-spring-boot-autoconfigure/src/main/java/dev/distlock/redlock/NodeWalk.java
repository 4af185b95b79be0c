package dev.distlock.redlock;

import dev.distlock.core.LockStore;
import dev.distlock.core.Scan;
import dev.distlock.core.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in a walk over the nodes, one after another. It passes over a node that fails, and ends when so many have
 * been walked that every majority has one of them. A name counts on the first walked node that has it.
 *
 * @param walked a bit for each node that has been walked to its end
 * @param position the cursor of the present node, or null at its start
 */
record NodeWalk(
        Quorum quorum, long walked, int node, @Nullable String position) {

    private static final Pattern CURSOR = Pattern.compile("(\\d{1,18}) (\\d{1,2})(?: (.*))?", Pattern.DOTALL);

    static CompletableFuture<Scan> step(Quorum quorum, String prefix, @Nullable String cursor) {
        Matcher parts = CURSOR.matcher(cursor == null ? "0 0" : cursor);
        if (parts.matches()) {
            NodeWalk walk = new NodeWalk(
                    quorum, Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2)), parts.group(3));
            if (walk.walked >> walk.node == 0 && walk.missing() > 0 && walk.canFinish()) {
                return walk.step(prefix);
            }
        }
        return CompletableFuture.failedFuture(Scan.badCursor());
    }

    private CompletableFuture<Scan> step(String prefix) {
        return store(node)
                .scan(prefix, position)
                .thenCompose(this::withoutRepeats)
                .exceptionallyCompose(failure -> {
                    NodeWalk rest = new NodeWalk(quorum, walked, node + 1, null);
                    return StoreException.unwrap(failure) instanceof StoreException && rest.canFinish()
                            ? rest.step(prefix)
                            : CompletableFuture.failedFuture(failure);
                });
    }

    private CompletableFuture<Scan> withoutRepeats(Scan found) {
        Set<String> listed = ConcurrentHashMap.newKeySet();
        List<CompletableFuture<?>> asked = new ArrayList<>();
        for (int earlier = 0; earlier < node; earlier++) {
            if ((walked >> earlier & 1) == 1) {
                for (String name : found.names()) {
                    // If that node has failed since, a name is better repeated than left out.
                    asked.add(store(earlier)
                            .inspect(name)
                            .thenApply(lock -> !lock.isVacant() && listed.add(name))
                            .exceptionally(failure -> false));
                }
            }
        }
        return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> new Scan(
                        found.names().stream()
                                .filter(name -> !listed.contains(name))
                                .toList(),
                        cursorAfter(found)));
    }

    private @Nullable String cursorAfter(Scan found) {
        if (found.next() != null) {
            return walked + " " + node + " " + found.next();
        }
        return missing() == 1 ? null : (walked | 1L << node) + " " + (node + 1);
    }

    /** How many more nodes must be walked, the present one among them. */
    private int missing() {
        return quorum.nodes.size() - quorum.majority + 1 - Long.bitCount(walked);
    }

    private boolean canFinish() {
        return node + missing() <= quorum.nodes.size();
    }

    private LockStore store(int index) {
        return quorum.nodes.get(index).store;
    }
}
