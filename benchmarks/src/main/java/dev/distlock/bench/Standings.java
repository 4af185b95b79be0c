package dev.distlock.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Every library's runs of one trial. */
final class Standings {

    final Trial trial;
    private final Map<Library, List<Figures>> runs = new EnumMap<>(Library.class);

    Standings(Trial trial) {
        this.trial = trial;
    }

    void add(Library library, Figures figures) {
        runs.computeIfAbsent(library, unused -> new ArrayList<>()).add(figures);
    }

    Set<Library> libraries() {
        return runs.keySet();
    }

    double median(Library library, Metric metric) {
        double[] sorted = Objects.requireNonNull(runs.get(library)).stream()
                .mapToDouble(metric::of)
                .sorted()
                .toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    Optional<Library> fastest(Predicate<Library> among) {
        return libraries().stream().filter(among).max(Comparator.comparing(library -> median(library, Metric.RATE)));
    }
}
