package dev.distlock.redlock;

import dev.distlock.core.Occupancy;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Merges what the nodes say of one lock. */
final class Census {

    private Census() {}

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
