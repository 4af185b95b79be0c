package dev.distlock.bench;

import static dev.distlock.bench.Metric.LONGEST_WAIT;
import static dev.distlock.bench.Metric.RATE;
import static dev.distlock.bench.Metric.REDIS_CPU;
import static dev.distlock.bench.Network.LOOPBACK;
import static dev.distlock.bench.Network.ONE_MS;
import static dev.distlock.bench.Outage.DEAD;
import static dev.distlock.bench.Outage.SILENT;
import static dev.distlock.bench.Scenario.FAIR;
import static dev.distlock.bench.Scenario.HOT;
import static dev.distlock.bench.Scenario.LIMIT_MANY;
import static dev.distlock.bench.Scenario.LIMIT_ONE;
import static dev.distlock.bench.Scenario.READ_WRITE;
import static dev.distlock.bench.Scenario.RELAY;
import static dev.distlock.bench.Scenario.SEMAPHORE;
import static dev.distlock.bench.Scenario.SOLO;
import static dev.distlock.bench.Scenario.SPREAD;
import static dev.distlock.bench.Scenario.TRANSFERS;
import static dev.distlock.bench.Target.Rival.BEST_PEER;
import static dev.distlock.bench.Target.Rival.FLOOR;
import static dev.distlock.bench.Target.Rival.ITSELF;
import static dev.distlock.bench.Target.Rival.REDISSON;
import static dev.distlock.bench.client.Deployment.CLUSTER;
import static dev.distlock.bench.client.Deployment.REDLOCK;
import static dev.distlock.bench.client.Deployment.REPLICATED;
import static dev.distlock.bench.client.Deployment.STANDALONE;

import java.util.List;

/** A bound on distlock's figure divided by a rival's, which is always taken with no outage. */
record Target(Trial trial, Library subject, Metric metric, double bound, Rival rival) {

    private static final List<Target> ALL = List.of(
            new Target(SOLO, LOOPBACK, RATE, 1, BEST_PEER),
            new Target(SOLO, LOOPBACK, RATE, 0.7, FLOOR),
            new Target(SOLO, ONE_MS, RATE, 0.95, FLOOR),
            new Target(SPREAD, LOOPBACK, RATE, 3, BEST_PEER),
            new Target(SPREAD, LOOPBACK, RATE, 8, REDISSON),
            new Target(SPREAD, LOOPBACK, REDIS_CPU, 0.5, BEST_PEER),
            new Target(SPREAD, ONE_MS, RATE, 1, BEST_PEER),
            new Target(SPREAD, ONE_MS, RATE, 2, REDISSON),
            new Target(HOT, LOOPBACK, RATE, 4, BEST_PEER),
            new Target(HOT, LOOPBACK, RATE, 10, REDISSON),
            new Target(HOT, LOOPBACK, LONGEST_WAIT, 0.25, REDISSON),
            new Target(HOT, ONE_MS, RATE, 25, BEST_PEER),
            new Target(RELAY, LOOPBACK, RATE, 1, BEST_PEER),
            new Target(RELAY, LOOPBACK, RATE, 2.5, REDISSON),
            new Target(RELAY, ONE_MS, RATE, 1.25, BEST_PEER),
            new Target(FAIR, LOOPBACK, RATE, 5, REDISSON),
            new Target(FAIR, ONE_MS, RATE, 2, REDISSON),
            new Target(READ_WRITE, LOOPBACK, RATE, 3, REDISSON),
            new Target(READ_WRITE, ONE_MS, RATE, 3, REDISSON),
            new Target(SEMAPHORE, LOOPBACK, RATE, 3, REDISSON),
            new Target(SEMAPHORE, ONE_MS, RATE, 3, REDISSON),
            new Target(TRANSFERS, LOOPBACK, RATE, 3, REDISSON),
            new Target(TRANSFERS, ONE_MS, RATE, 3, REDISSON),
            new Target(new Trial(SPREAD, STANDALONE, LOOPBACK), Library.METERED, RATE, 0.9, ITSELF),
            new Target(new Trial(HOT, STANDALONE, LOOPBACK), Library.METERED, RATE, 0.9, ITSELF),
            new Target(LIMIT_ONE, LOOPBACK, RATE, 2, BEST_PEER),
            new Target(LIMIT_MANY, LOOPBACK, RATE, 2, BEST_PEER),
            new Target(new Trial(SPREAD, REPLICATED, LOOPBACK), RATE, 3, REDISSON),
            new Target(new Trial(SPREAD, CLUSTER, LOOPBACK), RATE, 3, REDISSON),
            new Target(new Trial(SPREAD, REDLOCK, LOOPBACK), RATE, 3, REDISSON),
            new Target(new Trial(SPREAD, REDLOCK, LOOPBACK, DEAD), RATE, 0.8, ITSELF),
            new Target(new Trial(SPREAD, REDLOCK, LOOPBACK, SILENT), RATE, 0.8, ITSELF),
            new Target(new Trial(HOT, REDLOCK, LOOPBACK), RATE, 3, REDISSON),
            new Target(new Trial(HOT, REDLOCK, LOOPBACK, DEAD), RATE, 0.8, ITSELF),
            new Target(new Trial(HOT, REDLOCK, LOOPBACK, SILENT), RATE, 0.8, ITSELF));

    private Target(Scenario scenario, Network network, Metric metric, double bound, Rival rival) {
        this(new Trial(scenario, STANDALONE, network), metric, bound, rival);
    }

    private Target(Trial trial, Metric metric, double bound, Rival rival) {
        this(trial, Library.DISTLOCK, metric, bound, rival);
    }

    /** The fastest of the libraries that it includes. */
    enum Rival {
        BEST_PEER,
        REDISSON,
        FLOOR,
        ITSELF;

        boolean includes(Library library) {
            return switch (this) {
                case BEST_PEER -> library.isPeer();
                case REDISSON -> library == Library.REDISSON;
                case FLOOR -> library == Library.FLOOR;
                case ITSELF -> library == Library.DISTLOCK;
            };
        }

        String label(Library fastest) {
            return switch (this) {
                case BEST_PEER -> "best peer (" + fastest.label + ")";
                case ITSELF -> fastest.label + " without that";
                case REDISSON, FLOOR -> fastest.label;
            };
        }
    }

    static List<Target> of(Trial trial) {
        if (trial.isVariation()) {
            return List.of(new Target(trial, RATE, trial.scenario().isContended() ? 2 : 1, REDISSON));
        }
        return ALL.stream().filter(target -> trial.equals(target.trial)).toList();
    }

    boolean isMetBy(double ratio) {
        return metric.higherIsBetter() ? ratio >= bound : ratio <= bound;
    }
}
