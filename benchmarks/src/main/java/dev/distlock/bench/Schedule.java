package dev.distlock.bench;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Warms each worker once, then lets them take turns, so that a slow spell of the machine falls on all alike. */
final class Schedule {

    /** Code compiled for one scenario is thrown away when the next takes other branches; a second pass restores it. */
    private static final int WARM_UP_PASSES = 2;

    /** So that a library with many scenarios gets each of them compiled. */
    private static final Duration SHORTEST_WARM_UP_RUN = Duration.ofMillis(500);

    private final List<WorkerProcess> workers;
    private final List<Trial> trials;
    private final Pace pace;

    Schedule(List<WorkerProcess> workers, List<Trial> trials, Pace pace) {
        this.workers = workers;
        this.trials = trials;
        this.pace = pace;
    }

    List<Standings> run() throws InterruptedException {
        if (!pace.warmUp().isZero()) {
            for (WorkerProcess worker : workers) {
                warmUp(worker);
            }
        }
        List<Standings> results = trials.stream().map(Standings::new).toList();
        for (int round = 1; round <= pace.rounds(); round++) {
            for (Standings standings : results) {
                takeTurns(round, standings);
            }
        }
        return results;
    }

    private void warmUp(WorkerProcess worker) throws InterruptedException {
        System.err.println("warming up " + worker.library.label);
        // Another network or an outage runs much the same code, so one trial stands for them all.
        Set<List<?>> seen = new HashSet<>();
        List<Trial> mix = trials.stream()
                .filter(trial -> worker.library.runs(trial) && seen.add(List.of(trial.scenario(), trial.deployment())))
                .toList();
        int runs = mix.size() * WARM_UP_PASSES;
        for (int i = 0; i < runs; i++) {
            Duration share = pace.warmUp().dividedBy(runs);
            worker.run(mix.get(i % mix.size()), Duration.ZERO, Collections.max(List.of(share, SHORTEST_WARM_UP_RUN)));
        }
        settle(worker.library.aftermath());
    }

    private void takeTurns(int round, Standings standings) throws InterruptedException {
        for (WorkerProcess worker : workers) {
            if (worker.library.runs(standings.trial)) {
                Figures figures = worker.run(standings.trial, pace.leadIn(), pace.run());
                standings.add(worker.library, figures);
                System.err.printf(
                        "round %d  %-32s %-28s %,9.0f cycles/s%n",
                        round, standings.trial.label(), worker.library.label, figures.cyclesPerSecond());
                settle(worker.library.aftermath().plus(standings.trial.outage().aftermath));
            }
        }
    }

    private void settle(Duration aftermath) throws InterruptedException {
        if (pace.settles()) {
            Thread.sleep(aftermath.toMillis());
        }
    }
}
