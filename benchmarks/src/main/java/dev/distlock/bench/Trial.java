package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import java.util.Locale;

/** One scenario on one deployment and network: the libraries are compared within it. */
record Trial(Scenario scenario, Deployment deployment, Network network, Outage outage) {

    Trial(Scenario scenario, Deployment deployment, Network network) {
        this(scenario, deployment, network, Outage.NONE);
    }

    Trial with(Outage other) {
        return new Trial(scenario, deployment, network, other);
    }

    /** The other deployments are there to show what they cost in throughput, which a few trials do. */
    boolean isMeasured() {
        boolean spreadOrHot = scenario == Scenario.SPREAD || scenario == Scenario.HOT;
        boolean chosen = switch (deployment) {
            case STANDALONE -> true;
            case EVICTING, REPLICATED, REDLOCK -> spreadOrHot;
            case CLUSTER -> spreadOrHot || scenario == Scenario.LIMIT_MANY;
            case CLUSTER_OF_ONE -> scenario == Scenario.SPREAD;
        };
        return chosen
                && (network == Network.LOOPBACK || (deployment == Deployment.STANDALONE && !scenario.isVariation()))
                && (outage == Outage.NONE || deployment == Deployment.REDLOCK);
    }

    /** Whether it varies another trial, and so has the common target and only Redisson beside it. */
    boolean isVariation() {
        return switch (deployment) {
            case STANDALONE -> scenario.isVariation();
            case EVICTING -> true;
            case REPLICATED, CLUSTER -> scenario != Scenario.SPREAD;
            case CLUSTER_OF_ONE, REDLOCK -> false;
        };
    }

    String label() {
        String where = deployment == Deployment.STANDALONE
                ? network.label
                : deployment.name().toLowerCase(Locale.ROOT);
        return scenario.label() + ", " + where + outage.suffix;
    }
}
