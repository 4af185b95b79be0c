package dev.distlock.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results in Markdown. */
final class Tables {

    private Tables() {}

    static String figures(List<Standings> results) {
        List<List<String>> rows = new ArrayList<>();
        for (Standings standings : results) {
            for (Library library : standings.libraries()) {
                Stream<String> figures =
                        Stream.of(Metric.values()).map(metric -> metric.format(standings.median(library, metric)));
                rows.add(Stream.concat(Stream.of(standings.trial.label(), library.label), figures)
                        .toList());
            }
        }
        Stream<String> metrics = Stream.of(Metric.values()).map(metric -> metric.label);
        return table(Stream.concat(Stream.of("scenario", "library"), metrics).toList(), rows);
    }

    /** Leaves out a target if either side of its ratio was not run. */
    static String ratios(List<Standings> results) {
        List<List<String>> rows = new ArrayList<>();
        for (Standings standings : results) {
            Standings rivals = withoutOutage(standings.trial, results);
            for (Target target : Target.of(standings.trial)) {
                if (standings.libraries().contains(target.subject())) {
                    rivals.fastest(target.rival()::includes)
                            .ifPresent(rival -> rows.add(ratio(standings, target, rivals, rival)));
                }
            }
        }
        return table(List.of("scenario", "figure", "against", "ratio", "target", "result"), rows);
    }

    private static Standings withoutOutage(Trial trial, List<Standings> results) {
        return results.stream()
                .filter(standings -> standings.trial.equals(trial.with(Outage.NONE)))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> ratio(Standings standings, Target target, Standings rivals, Library rival) {
        Metric metric = target.metric();
        double ratio = standings.median(target.subject(), metric) / rivals.median(rival, metric);
        return List.of(
                standings.trial.label() + (target.subject() == Library.METERED ? ", metrics on" : ""),
                metric.label,
                target.rival().label(rival),
                times(ratio),
                (metric.higherIsBetter() ? "at least " : "at most ") + times(target.bound()),
                target.isMetBy(ratio) ? "met" : "**missed**");
    }

    static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }

    private static String table(List<String> header, List<List<String>> rows) {
        return Stream.concat(Stream.of(header, Collections.nCopies(header.size(), "---")), rows.stream())
                .map(cells -> "| " + String.join(" | ", cells) + " |\n")
                .collect(Collectors.joining());
    }
}
