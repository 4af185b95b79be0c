package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import java.util.Locale;

/** One scenario on one deployment and network: the libraries are compared within it. */
record Trial(Scenario scenario, Deployment deployment, Network network) {

    /** The other deployments are there to show what they cost in throughput, which one trial does. */
    boolean isMeasured() {
        return switch (deployment) {
            case STANDALONE -> true;
            case REPLICATED, CLUSTER -> scenario == Scenario.SPREAD && network == Network.LOOPBACK;
        };
    }

    String label() {
        String where = deployment == Deployment.STANDALONE
                ? network.label
                : deployment.name().toLowerCase(Locale.ROOT);
        return scenario.label() + ", " + where;
    }
}
