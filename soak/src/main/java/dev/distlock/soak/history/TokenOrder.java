package dev.distlock.soak.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Promise 4 for one name. A token must exceed that of every grant that was known before this one was asked for. If
 * either of two holders is exclusive, the later must have the greater token whenever it asked. Two that may hold
 * together, and asked together, have no order.
 */
final class TokenOrder {

    private TokenOrder() {}

    /** Takes the holds in the order of their grants. */
    static List<Violation> check(List<Hold> holds) {
        Peaks all = new Peaks();
        Peaks exclusive = new Peaks();
        List<Violation> violations = new ArrayList<>();
        for (Hold hold : holds) {
            Optional<Hold> excluded = hold.wasBelieved()
                    ? (hold.isExclusive() ? all : exclusive).before(hold.grantedAt())
                    : Optional.empty();
            Stream.concat(all.before(hold.askedAt()).stream(), excluded.stream())
                    .filter(earlier -> earlier.token() >= hold.token())
                    .findFirst()
                    .ifPresent(earlier ->
                            violations.add(new Violation(4, "a token did not rise", List.of(earlier, hold))));
            all.add(hold);
            if (hold.isExclusive()) {
                exclusive.add(hold);
            }
        }
        return violations;
    }

    /** The holds whose tokens were the highest so far, by the time of their grants. */
    private static final class Peaks {

        private final NavigableMap<Long, Hold> peaks = new TreeMap<>();

        void add(Hold hold) {
            if (before(Hold.NEVER).filter(peak -> peak.token() >= hold.token()).isEmpty()) {
                peaks.put(hold.grantedAt(), hold);
            }
        }

        Optional<Hold> before(long time) {
            return Optional.ofNullable(peaks.lowerEntry(time)).map(Map.Entry::getValue);
        }
    }
}
