package dev.distlock.soak.client;

import java.time.Duration;
import java.util.List;

/** What a client's JVM is started with, which it binds from the properties {@code soak.*}. */
record Setup(String journal, long seed, Duration longLease, boolean relayed) {

    List<String> properties() {
        return List.of(
                "soak.journal=" + journal,
                "soak.seed=" + seed,
                "soak.long-lease=" + longLease,
                "soak.relayed=" + relayed);
    }
}
