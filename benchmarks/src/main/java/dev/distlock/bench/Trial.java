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
        return switch (deployment) {
            case STANDALONE -> outage == Outage.NONE;
            case REPLICATED, CLUSTER ->
                scenario == Scenario.SPREAD && network == Network.LOOPBACK && outage == Outage.NONE;
            case REDLOCK -> (scenario == Scenario.SPREAD || scenario == Scenario.HOT) && network == Network.LOOPBACK;
        };
    }

    String label() {
        String where = deployment == Deployment.STANDALONE
                ? network.label
                : deployment.name().toLowerCase(Locale.ROOT);
        return scenario.label() + ", " + where + outage.suffix;
    }
}
