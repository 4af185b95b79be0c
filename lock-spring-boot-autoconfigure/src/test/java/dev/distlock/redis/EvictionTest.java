package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Answer;
import dev.distlock.core.Claim;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.LockStore;
import dev.distlock.core.Occupancy;
import dev.distlock.harness.RedisCluster;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that really evict held locks. */
class EvictionTest {

    private static final String LEDGER = "lock:~distlock:ledger";

    /** No renewal comes to its aid during a test. */
    private static final LockRequest LONG = LockRequest.of("a").leaseTime(ofMinutes(10));

    private static final RedisSettings GRACE = new RedisSettings("lock:", OptionalInt.empty(), ofSeconds(2));

    @RegisterExtension
    final Fleet fleet = new Fleet();

    @ParameterizedTest
    @ValueSource(strings = {"volatile-lru", "volatile-ttl"})
    void lockThatACacheHasPushedOutStaysWithItsHolder(String policy) {
        RedisServer server = start(policy);
        RedisCommands<String, String> redis = server.commands();
        LockEngine rival = fleet.client(server.port());
        LockHandle lock = fleet.client(server.port()).acquire(LONG);

        redis.configSet("maxmemory", "4mb");
        for (int i = 0; redis.exists("lock:a") == 1; i++) {
            assertThat(i).isLessThan(50_000);
            redis.setex("cache:" + i, 3600, "x".repeat(20_000));
        }
        redis.configSet("maxmemory", "1gb");

        assertThat(isFree(rival, "a")).isFalse();
        lock.close();
        assertThat(isFree(rival, "a")).isTrue();
        assertThat(redis.keys("lock:*")).containsExactly("lock:~distlock:tokens");
    }

    @Test
    void serverThatStaysFullRenewsAndReleasesALockThatItEvictsEachTime() {
        RedisServer server = start("volatile-lru");
        LockEngine rival = fleet.client(server.port());
        LockHandle lock = fleet.client(server.port()).acquire(LONG.leaseTime(ofSeconds(2)));

        server.commands().configSet("maxmemory", "1");
        await().until(() -> evictions(server) >= 2);

        assertThat(isFree(rival, "a")).isFalse();
        assertThatThrownBy(() -> rival.acquire("b")).hasMessageContaining("maxmemory");
        lock.close();
        assertThat(server.commands().exists("lock:a", LEDGER)).isZero();
    }

    @Test
    void readersPermitsAndMinimumHoldsComeBackAsTheyWere() {
        RedisServer server = start("volatile-lru");
        LockEngine client = fleet.client(server.port());
        LockEngine rival = fleet.client(server.port());
        LockRequest permit = LockRequest.of("pool").permits(3).leaseTime(ofMinutes(10));
        LockHandle reader = client.acquire(LONG.shared());
        List<LockHandle> permits = IntStream.range(0, 3)
                .mapToObj(i -> client.acquireAsync(permit).join())
                .toList();
        client.acquire(LockRequest.of("job").minHoldTime(ofMinutes(10))).close();

        evict(server);
        assertThat(isFree(rival, LONG)).isFalse();
        assertThat(isFree(rival, LONG.shared())).isTrue();
        assertThat(isFree(rival, permit)).isFalse();
        assertThat(isFree(rival, "job")).isFalse();

        evict(server);
        reader.close();
        permits.get(0).close();
        Occupancy.Entry job = rival.inspect("job").join().holders().get(0);
        assertThat(job.mark()).isEqualTo(Occupancy.Mark.LEFT);
        assertThat(rival.force("job", job.token()).join()).isTrue();

        evict(server);
        assertThat(isFree(rival, LONG)).isTrue();
        assertThat(isFree(rival, "job")).isTrue();
        rival.acquire(permit);
        assertThat(isFree(fleet.client(server.port()), permit)).isFalse();
    }

    @Test
    void holderThatIsBeingForcedOutIsNotRenewedAfterAnEviction() {
        RedisServer server = start("volatile-lru");
        LockStore store = Fleet.store(server.port(), Fleet.NO_GRACE);
        LockEngine client = fleet.client(store);
        Claim claim = new Claim("a", -1, 1, "deaf");
        long token = ((Answer.Granted) store.acquire(claim, 600_000, 0).join()).token();
        store.force("a", token).join();

        evict(server);

        assertThat(store.renew(claim, 600_000, token, false).join()).isInstanceOf(Answer.Forced.class);
        assertThat(isFree(client, "a")).isFalse();
    }

    @Test
    void copiesOfHoldersThatNeverReleaseAreSweptAway() {
        RedisServer server = start("volatile-lru");
        LockStore store = Fleet.store(server.port(), Fleet.NO_GRACE);
        LockEngine client = fleet.client(store);
        IntStream.rangeClosed(1, 200)
                .mapToObj(i -> store.acquire(new Claim("n" + i % 100, -i, Claim.SHARED, "dead"), 200, 0))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(server.commands().exists(LEDGER)).isOne();

        await().until(() -> isFree(client, "other") && server.commands().exists(LEDGER) == 0);
    }

    @Test
    void serverThatHidesItsPolicyIsTakenToEvict() {
        RedisServer server = start("volatile-lru");
        server.commands().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.INFO));
        fleet.client(server.port()).acquire(LONG);

        evict(server);

        assertThat(isFree(fleet.client(server.port()), "a")).isFalse();
    }

    @Test
    void lockOutlivesAChangeOfPolicyAndThenTheEvictionOfTheLedgerItself() {
        RedisServer server = start("noeviction");
        LockHandle lock = fleet.client(server.port(), GRACE).acquire(LONG);
        assertThat(server.commands().exists(LEDGER)).isZero();

        allowEviction(server, "volatile-lru");
        await().until(() -> server.commands().hexists(LEDGER, "# lock:a"));
        allowEviction(server, "allkeys-lru");
        LockEngine rival = fleet.client(server.port(), GRACE);
        assertThat(isFree(rival, "b")).isTrue();
        evict(server);

        assertThat(isFree(rival, "a")).isFalse();
        assertThat(lock.isHeld()).isTrue();
    }

    @Test
    void callEndsWhenTheLedgerIsEvictedAgainAndAgain() {
        RedisServer server = start("allkeys-random");
        server.commands().configSet("maxmemory", "1");
        LockEngine client = fleet.client(server.port(), new RedisSettings("lock:", OptionalInt.empty(), ofSeconds(1)));

        assertThat(client.acquireAsync(Fleet.once("a")))
                .failsWithin(ofSeconds(30))
                .withThrowableThat()
                .withMessageContaining("keeps evicting");
    }

    @Test
    void clusterRestoresALockThatHasMovedAndNotOneThatWasReleasedOnTheWay() {
        RedisCluster cluster = fleet.own(RedisCluster.start(false));
        cluster.servers().forEach(server -> allowEviction(server, "volatile-lru"));
        LockEngine client = fleet.client(cluster, Fleet.NO_GRACE);
        client.acquire(LockRequest.of("{a}kept").leaseTime(ofMinutes(10)));
        LockHandle released = client.acquire(LockRequest.of("{a}").leaseTime(ofMinutes(10)));

        cluster.moveSlot("lock:{a}", released::close);
        await().ignoreExceptions().until(() -> isFree(client, "{a}"));
        evict(cluster.primaryOf("lock:{a}"));

        assertThat(isFree(fleet.client(cluster, Fleet.NO_GRACE), "{a}kept")).isFalse();
    }

    private RedisServer start(String policy) {
        RedisServer server = fleet.own(RedisServer.start());
        allowEviction(server, policy);
        return server;
    }

    private static void allowEviction(RedisServer server, String policy) {
        server.commands().configSet("maxmemory", "1gb");
        server.commands().configSet("maxmemory-policy", policy);
    }

    /** Has the server evict all that its policy lets it. */
    private static void evict(RedisServer server) {
        RedisCommands<String, String> redis = server.commands();
        redis.configSet("maxmemory", "1");
        await().until(() -> redis.keys("*").stream().allMatch(key -> key.contains("~distlock:")));
        redis.configSet("maxmemory", "1gb");
    }

    private static long evictions(RedisServer server) {
        return Long.parseLong(server.info("evicted_keys"));
    }
}
