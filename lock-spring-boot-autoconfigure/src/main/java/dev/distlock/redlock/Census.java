package dev.distlock.redlock;

import dev.distlock.core.Checkup;
import dev.distlock.core.Occupancy;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Merges what the nodes say of one lock, or of themselves. */
final class Census {

    private Census() {}

    static Checkup checkup(List<Checkup> nodes, int majority) {
        long usable = nodes.stream().filter(node -> node.problem() == null).count();
        String quorum = usable + " of " + nodes.size() + " nodes can grant locks, and " + majority + " must";
        List<Checkup.Server> servers = nodes.stream()
                .flatMap(node -> node.servers().stream()
                        .map(server -> new Checkup.Server(
                                server.address(),
                                server.reachable(),
                                server.replicas(),
                                server.evictionPolicy(),
                                server.mayEvict(),
                                node.problem())))
                .toList();
        return new Checkup(
                usable < majority ? "Only " + quorum + ". Check distributed-lock.redlock.nodes." : null,
                quorum,
                servers);
    }

    /** A holder is one whose token a majority has; the queue is the longest that any has. */
    static Occupancy merge(List<Occupancy> views, int majority) {
        List<Occupancy.Entry> holders = views.stream()
                .flatMap(view -> view.holders().stream())
                .collect(Collectors.groupingBy(Occupancy.Entry::token))
                .values()
                .stream()
                .filter(votes -> votes.size() >= majority)
                .map(votes -> Collections.max(votes, Comparator.comparingLong(Occupancy.Entry::leftMillis)))
                .limit(Occupancy.MOST_LISTED)
                .toList();
        Occupancy median = views.stream()
                .sorted(Comparator.comparingInt(Occupancy::holderCount).reversed())
                .toList()
                .get(majority - 1);
        return new Occupancy(
                median.permits(),
                median.holderCount() > Occupancy.MOST_LISTED ? median.holderCount() : holders.size(),
                holders,
                Collections.max(
                                views,
                                Comparator.comparingInt(view -> view.queue().size()))
                        .queue());
    }
}
