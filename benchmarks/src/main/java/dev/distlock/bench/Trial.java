package dev.distlock.bench;

/** One scenario on one network: the libraries are compared within it. */
record Trial(Scenario scenario, Network network) {

    String label() {
        return scenario.label() + ", " + network.label;
    }
}
