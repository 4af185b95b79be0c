package dev.distlock.soak;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.distlock.soak.history.Absence;
import dev.distlock.soak.history.Checker;
import dev.distlock.soak.history.History;
import dev.distlock.soak.history.Hold;
import dev.distlock.soak.history.Violation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Checks the outcomes, and prints each and then their sum. */
final class Report {

    private static final int EXAMPLES = 3;

    private long faults;
    private long grants;
    private long losses;
    private long violations;
    private boolean stuck;

    void add(Outcome outcome) {
        History history = outcome.history().get();
        List<Violation> found = Checker.check(history);
        System.out.println(outcome.topology());
        faults += tally("faults", outcome.faults().stream());
        grants += tally("grants", history.holds().stream().map(Report::family));
        losses += tally("losses", history.holds().stream().filter(Hold::wasLost).map(Report::family));
        // Many short ones mean an overloaded machine, on which promise 3 was checked less strictly.
        tally("absences that excuse lateness", history.absences().stream().map(Report::length));
        violations += tally("violations", found.stream().map(violation -> "of promise " + violation.promise()));
        found.stream().collect(groupingBy(Violation::promise)).values().stream()
                .flatMap(same -> same.stream().limit(EXAMPLES))
                .forEach(violation -> System.out.println("  " + violation));
        for (String client : outcome.stuck()) {
            System.out.println("  No progress: " + client + " was granted nothing after the last fault.");
            stuck = true;
        }
    }

    boolean isClean() {
        return violations == 0 && !stuck;
    }

    String summary() {
        return "%s: %d faults, %d grants, %d losses, %d violations"
                .formatted(isClean() ? "Passed" : "FAILED", faults, grants, losses, violations);
    }

    private static long tally(String title, Stream<String> kinds) {
        Map<String, Long> counts = kinds.collect(groupingBy(kind -> kind, TreeMap::new, counting()));
        long total = counts.values().stream().mapToLong(Long::longValue).sum();
        System.out.println("  " + total + " " + title);
        counts.forEach((kind, count) -> System.out.printf("  %10d %s%n", count, kind));
        return total;
    }

    private static String length(Absence absence) {
        if (absence.until() == Hold.NEVER) {
            return "for good";
        }
        return absence.until() - absence.from() < SECONDS.toNanos(1) ? "under a second" : "of a second or more";
    }

    private static String family(Hold hold) {
        return hold.name().substring(0, hold.name().indexOf(':'));
    }
}
