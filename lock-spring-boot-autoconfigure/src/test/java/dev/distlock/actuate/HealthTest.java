package dev.distlock.actuate;

import static dev.distlock.core.Fleet.NO_GRACE;
import static dev.distlock.core.Fleet.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.SentinelGroup;
import dev.distlock.redis.RedisAddress;
import dev.distlock.redis.RedisLockStore;
import dev.distlock.redis.RedisSettings;
import dev.distlock.redlock.RedlockStore;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    @Test
    void serverIsDownWhileItIsSilentOrFullAndAnEvictionPolicyIsAWarning() {
        RedisServer redis = fleet.own(RedisServer.start());
        LockEngine client = fleet.client(redis.port());
        awaitHealth(client, "UP", redis.address(), "reachable=true", "replicas=0", "evictionPolicy=noeviction");

        redis.pause();
        assertThat(HealthReport.of(client).status()).isEqualTo("DOWN");
        awaitHealth(client, "DOWN", "reachable=false");
        redis.resume();
        redis.commands().configSet("maxmemory", "1");
        awaitHealth(client, "DOWN", "reachable=true", "raise maxmemory");

        redis.commands().configSet("maxmemory", "1gb");
        redis.commands().configSet("maxmemory-policy", "volatile-lru");
        awaitHealth(client, "UP", "evictionPolicy=volatile-lru", "can be evicted");
    }

    @Test
    void tooFewReplicasAreDown() {
        RedisServer redis = fleet.own(RedisServer.start());
        LockEngine client = fleet.client(redis.port(), new RedisSettings("lock:", OptionalInt.of(1), Duration.ZERO));

        awaitHealth(client, "DOWN", "has 0 of the 1 replicas");
    }

    @Test
    void wrongPasswordIsDownAndNotShown() {
        RedisServer redis = fleet.own(RedisServer.start("--requirepass", "right"));
        LockEngine client =
                fleet.client(new RedisLockStore(RedisAddress.of("redis://:s3cret@" + redis.address()), NO_GRACE));

        awaitHealth(client, "DOWN", "Check the username and password");
        assertThat(HealthReport.of(client).toString()).doesNotContain("s3cret");
    }

    @Test
    void sentinelsWithoutAQuorumAreDownThoughThePrimaryAnswers() {
        SentinelGroup group = fleet.own(SentinelGroup.start(1));
        LockEngine client = fleet.client(group, NO_GRACE);
        awaitHealth(client, "UP", "quorum=agreed", "replicas=1");

        group.sentinels().forEach(RedisServer::kill);

        awaitHealth(client, "DOWN", "quorum=lost", "reachable=true");
    }

    @Test
    void redlockIsUpWhileItHasAMajority() {
        List<RedisServer> nodes =
                Stream.generate(() -> fleet.own(RedisServer.start())).limit(3).toList();
        LockEngine client = fleet.client(new RedlockStore(
                nodes.stream().map(node -> Fleet.store(node.port(), NO_GRACE)).toList(), 0));

        nodes.get(1).kill();
        awaitHealth(client, "UP", "2 of 3 nodes", "reachable=false");
        nodes.get(2).kill();
        awaitHealth(client, "DOWN", "1 of 3 nodes");
    }

    @ParameterizedTest
    @CsvSource({"distlock.enabled=true, 1", "distlock.enabled=false, 0", "defaults.enabled=false, 0"})
    void contributorFollowsBootsSwitches(String property, int beans) {
        TestApplication.runner()
                .withPropertyValues("management.health." + property)
                .run(context -> assertThat(context.getBeansOfType(LockHealthIndicator.class))
                        .hasSize(beans));
    }

    private static void awaitHealth(LockEngine client, String status, String... details) {
        await().untilAsserted(() -> assertThat(HealthReport.of(client).toString())
                .contains("status=" + status)
                .contains(details));
    }
}
