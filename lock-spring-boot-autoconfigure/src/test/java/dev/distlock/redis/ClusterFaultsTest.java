package dev.distlock.redis;

import static dev.distlock.core.Fleet.DEFAULTS;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisCluster;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFaultsTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisCluster redis = fleet.own(RedisCluster.start(true));
    final LockEngine holder = fleet.client(redis, DEFAULTS);
    final LockEngine rival = fleet.client(redis, DEFAULTS);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void lockStaysHeldAndItsWaiterWakesAcrossAFailover(boolean crash) {
        assumeTrue(
                crash || !redis.primaryOf("{a}").info("redis_version").startsWith("6."),
                "Redis 6 leaves the old primary paused for 10 s, in which it acknowledges nothing");
        LockHandle lock = holder.acquire(LockRequest.of("{a}").leaseTime(ofSeconds(60)));
        CompletableFuture<LockHandle> waiting = queue("{a}");
        RedisServer primary = redis.primaryOf("{a}");
        RedisServer replica = redis.replicaOf(primary);

        if (crash) {
            primary.kill();
        } else {
            replica.commands().clusterFailover(false);
        }

        await().until(() -> replica.info("role").equals("master"));
        rival.acquire(LockRequest.of("{a}2").waitTime(ofSeconds(30))).close();
        assertHandsOver(lock, waiting);
    }

    @Test
    void lockStaysHeldAndItsWaiterWakesWhileItsSlotMoves() {
        LockHandle lock = holder.acquire(LockRequest.of("{a}").leaseTime(ofSeconds(2)));
        LockHandle left = holder.acquire(LockRequest.of("{a}left").leaseTime(ofSeconds(2)));
        CompletableFuture<LockHandle> waiting = queue("{a}");

        redis.moveSlot("lock:{a}", () -> await().during(ofSeconds(3)).until(() -> lock.isHeld() && left.isHeld()));

        left.close();
        assertHandsOver(lock, waiting);
    }

    @Test
    void lockThatHasMovedIsGuardedAgainstTheRestartOfItsNewPrimary() {
        LockHandle lock = holder.acquire(LockRequest.of("{a}").leaseTime(Duration.ofMinutes(10)));
        redis.moveSlot("lock:{a}", () -> {});
        RedisServer primary = redis.primaryOf("{a}");
        assertThat(isFree(holder, "{a}2")).isTrue();

        redis.replicaOf(primary).kill();
        primary.restart();

        assertThat(rival.tryAcquire(LockRequest.of("{a}2").waitTime(ofSeconds(30))))
                .isPresent();
        assertThat(isFree(rival, "{a}") && lock.isHeld()).isFalse();
    }

    private CompletableFuture<LockHandle> queue(String name) {
        CompletableFuture<LockHandle> waiting =
                rival.acquireAsync(LockRequest.of(name).waitTime(ofSeconds(90)));
        await().until(() -> RedisContract.waiters(redis.primaryOf(name).commands(), name) == 1);
        return waiting;
    }

    private static void assertHandsOver(LockHandle lock, CompletableFuture<LockHandle> waiting) {
        assertThat(lock.isHeld()).isTrue();
        assertThat(waiting).isNotDone();
        lock.close();
        assertThat(waiting).succeedsWithin(ofSeconds(5)).matches(next -> next.fencingToken() > lock.fencingToken());
    }

    @Test
    void primaryIsNotTrustedOnItsOwnWord() {
        LockHandle lock = holder.acquire(LockRequest.of("{a}").leaseTime(ofSeconds(60)));
        RedisServer primary = redis.primaryOf("{a}");
        // It then goes on believing that all is well for longer than this test lasts.
        primary.commands().configSet("cluster-node-timeout", "60000");

        redis.servers().stream().filter(server -> !server.equals(primary)).forEach(RedisServer::pause);

        assertThat(Fleet.lossOf(lock)).succeedsWithin(Fleet.GRACE.plusSeconds(1));
    }
}
