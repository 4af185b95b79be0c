package dev.distlock.soak.history;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Finds where a history breaks promises 1, 3, 4 and 6. It accuses only on proof, however late a clock was read. */
public final class Checker {

    private final History history;

    private Checker(History history) {
        this.history = history;
    }

    /** In the order of the promises. */
    public static List<Violation> check(History history) {
        Stream<Violation> ofHolds = history.holds().stream()
                .sorted(comparingLong(Hold::grantedAt))
                .collect(groupingBy(Hold::name))
                .values()
                .stream()
                .flatMap(new Checker(history)::checkName);
        Stream<Violation> leftovers = history.leftovers().stream().map(what -> new Violation(6, what, List.of()));
        return Stream.concat(ofHolds, leftovers)
                .sorted(comparingLong(Violation::promise))
                .toList();
    }

    private Stream<Violation> checkName(List<Hold> holds) {
        return Stream.of(
                        crowds(holds, (hold, time) -> hold.believedAt() >= time).stream()
                                .map(crowd -> new Violation(1, "too many believed that they held it", crowd)),
                        crowds(holds, this::isUnaware).stream()
                                .map(crowd -> new Violation(3, "it passed on before its holder was told", crowd)),
                        holds.stream()
                                .filter(Checker::wasNeverTold)
                                .map(hold -> new Violation(3, "its holder waited in vain to be told", List.of(hold))),
                        TokenOrder.check(holds).stream())
                .flatMap(violations -> violations);
    }

    /** Each holder that did not fit beside those who were still there when it was granted, after them. */
    private static List<List<Hold>> crowds(List<Hold> holds, BiPredicate<Hold, Long> isThereAt) {
        List<List<Hold>> crowds = new ArrayList<>();
        List<Hold> there = new ArrayList<>();
        for (Hold newcomer : holds) {
            if (newcomer.wasBelieved()) {
                there.removeIf(hold -> !isThereAt.test(hold, newcomer.grantedAt()));
                there.add(newcomer);
                if (there.stream().anyMatch(hold -> there.size() > hold.permits())) {
                    crowds.add(List.copyOf(there));
                }
            }
        }
        return crowds;
    }

    private boolean isUnaware(Hold hold, long time) {
        return hold.unawareUntil() > time
                && history.absences().stream().noneMatch(absence -> absence.excuses(hold, time));
    }

    /** A holder that finds its lock lost waits for the listener, for longer than any pause, before it closes. */
    private static boolean wasNeverTold(Hold hold) {
        return hold.doubtedAt() != Hold.NEVER && hold.closedAt() < hold.toldAt();
    }
}
