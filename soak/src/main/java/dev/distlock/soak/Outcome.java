package dev.distlock.soak;

import dev.distlock.soak.fault.Topology;
import dev.distlock.soak.history.History;
import java.util.List;
import java.util.function.Supplier;

/**
 * What came of a trial.
 *
 * @param faults the kind of each that struck
 * @param stuck the clients that were granted nothing after the last fault
 * @param history read only when all trials have ended, so that the work does not starve one that still runs
 */
record Outcome(Topology topology, List<String> faults, List<String> stuck, Supplier<History> history) {}
