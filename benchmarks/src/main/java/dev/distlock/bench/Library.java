package dev.distlock.bench;

import dev.distlock.bench.client.Bucket4jPeer;
import dev.distlock.bench.client.Client;
import dev.distlock.bench.client.Deployment;
import dev.distlock.bench.client.DistlockClient;
import dev.distlock.bench.client.Endpoint;
import dev.distlock.bench.client.FloorClient;
import dev.distlock.bench.client.Lock4jPeer;
import dev.distlock.bench.client.PrometheusMetrics;
import dev.distlock.bench.client.RedissonPeer;
import dev.distlock.bench.client.SpringIntegrationPeer;
import java.time.Duration;
import java.util.List;

/** What is measured: distlock, its peers and the floor. */
enum Library {
    DISTLOCK("distlock"),
    METERED("distlock, metrics on"),
    REDISSON("Redisson"),
    SI_SPIN("Spring Integration, spin"),
    SI_PUBSUB("Spring Integration, pub/sub"),
    LOCK4J("lock4j"),
    BUCKET4J("Bucket4j"),
    BUCKET4J_BATCHING("Bucket4j, batching"),
    FLOOR("floor");

    final String label;

    Library(String label) {
        this.label = label;
    }

    Client connect(Endpoint endpoint) {
        return switch (this) {
            case DISTLOCK -> new DistlockClient(endpoint);
            case METERED -> new DistlockClient(endpoint, PrometheusMetrics.class);
            case REDISSON -> RedissonPeer.connect(endpoint);
            case SI_SPIN -> SpringIntegrationPeer.spin(endpoint.url());
            case SI_PUBSUB -> SpringIntegrationPeer.pubSub(endpoint.url());
            case LOCK4J -> new Lock4jPeer(endpoint.url());
            case BUCKET4J -> Bucket4jPeer.plain(endpoint.url());
            case BUCKET4J_BATCHING -> Bucket4jPeer.batching(endpoint.url());
            case FLOOR -> new FloorClient(endpoint.url());
        };
    }

    boolean runs(Trial trial) {
        Scenario scenario = trial.scenario();
        boolean plain = trial.deployment() == Deployment.STANDALONE && scenario.isBasic();
        return switch (this) {
            case DISTLOCK -> true;
            case METERED -> Target.of(trial).stream().anyMatch(target -> target.subject() == this);
            case REDISSON -> trial.outage() == Outage.NONE && trial.deployment() != Deployment.CLUSTER_OF_ONE;
            case SI_SPIN, SI_PUBSUB, LOCK4J -> plain;
            case BUCKET4J, BUCKET4J_BATCHING -> scenario.primitive.isLimit() && !trial.isVariation();
            case FLOOR -> plain && !scenario.isContended();
        };
    }

    boolean isPeer() {
        return this != DISTLOCK && this != METERED && this != FLOOR;
    }

    List<String> jvmOptions() {
        return this == LOCK4J ? Lock4jPeer.JVM_OPTIONS : List.of();
    }

    /** How long it goes on working after its last release, which must not be charged to the next library. */
    Duration aftermath() {
        return this == LOCK4J ? Lock4jPeer.RENEWAL_PERIOD.plusMillis(200) : Duration.ZERO;
    }
}
