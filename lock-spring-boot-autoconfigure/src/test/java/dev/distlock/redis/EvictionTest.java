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

/** Servers that really evict held locks. */
class EvictionTest {

    private static final String LEDGER = "lock:~distlock:ledger";

    /** No renewal comes to its aid during a test. */
    private static final LockRequest LONG = LockRequest.of("a").leaseTime(ofMinutes(10));

    private static final RedisSettings GRACE = new RedisSettings("lock:", OptionalInt.empty(), ofSeconds(2));

    private static final RedisSettings BRIEF_GRACE = new RedisSettings("lock:", OptionalInt.empty(), ofSeconds(1));

    @RegisterExtension
    final Fleet fleet = new Fleet();

    @Test
    void lockThatACacheHasPushedOutStaysWithItsHolder() {
        RedisServer server = start("volatile-lru");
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
    void waiterIsCopiedAsItIsGranted() {
        RedisServer server = start("volatile-lru");
        LockStore store = Fleet.store(server.port(), Fleet.NO_GRACE);
        fleet.client(store);
        Claim first = new Claim("a", -1, 1, "first");
        Claim second = new Claim("a", -2, 1, "second");
        store.acquire(first, 600_000, 0).join();
        store.acquire(second, 600_000, 1);
        store.release(first, 0, 0).join();

        assertThat(server.commands().hget(LEDGER, "1 lock:a")).matches(".*:-2 1 - h .*second.*");
    }

    @Test
    void lockDoesNotComeBackAfterAClientThatKeepsNoLedgerHasReleasedIt() {
        RedisServer server = start("volatile-lru");
        LockEngine keeper = fleet.client(server.port());
        LockHandle first = keeper.acquire(LONG);
        server.commands().configSet("maxmemory-policy", "noeviction");
        CompletableFuture<LockHandle> second = fleet.client(server.port()).acquireAsync(LONG);
        await().until(() -> !keeper.inspect("a").join().queue().isEmpty());

        first.close();
        second.join().close();

        assertThat(isFree(keeper, "a")).isTrue();
    }

    @Test
    void serverThatHasNeverEvictedGrantsAtOnceWhenItIsNewOrFlushed() {
        RedisServer server = start("allkeys-lru");
        LockStore store = Fleet.store(server.port(), BRIEF_GRACE);
        LockEngine client = fleet.client(store);
        LockHandle flushed = client.acquire(LONG.leaseTime(ofSeconds(2)));

        server.commands().flushall();

        // With no grace, taking it back could hide a holder that came in between.
        await().until(() -> !flushed.isHeld());
        assertThat(store.acquire(new Claim("b", -1, 1, "next"), 1000, 0).join()).isInstanceOf(Answer.Granted.class);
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
        assertThat(server.commands().hget(LEDGER, "since")).isNotEqualTo("0");

        assertThat(isFree(rival, "a")).isFalse();
        assertThat(lock.isHeld()).isTrue();
    }

    @Test
    void callEndsWhenTheLedgerIsEvictedAgainAndAgain() {
        RedisServer server = start("allkeys-random");
        server.commands().set("cache", "x");
        server.commands().configSet("maxmemory", "1");
        LockEngine client = fleet.client(server.port(), BRIEF_GRACE);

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
        RedisServer source = cluster.primaryOf("lock:{a}");

        cluster.moveSlot("lock:{a}", () -> {
            released.close();
            // For longer than one request is sent again.
            long before = redirects(source);
            await().until(() -> redirects(source) > before + 15);
        });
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

    private static long redirects(RedisServer server) {
        return Long.parseLong(server.info("total_error_replies"));
    }

    private static long evictions(RedisServer server) {
        return Long.parseLong(server.info("evicted_keys"));
    }
}
