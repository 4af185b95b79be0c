package dev.distlock.redlock;

import static dev.distlock.core.Fleet.DEFAULTS;
import static dev.distlock.core.Fleet.NO_GRACE;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.lossOf;
import static dev.distlock.core.Fleet.once;
import static dev.distlock.core.Fleet.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockUnavailableException;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import dev.distlock.redis.RedisSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Five real servers, of which clients reach different ones. */
class RedlockFaultsTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final List<RedisServer> servers =
            Stream.generate(() -> fleet.own(RedisServer.start())).limit(5).toList();

    final int closedPort = portOfAStoppedServer();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void locksWorkWithTwoNodesGoneAndHoldersAreToldWhenAThirdGoes(boolean silent) {
        LockEngine client = client(DEFAULTS, 0, 1, 2, 3, 4);
        LockEngine rival = client(DEFAULTS, 0, 1, 2, 3, 4);
        // All five must have come out of their grace, or the lock might rest on just the two that go.
        servers.forEach(server -> isFree(fleet.client(server.port(), DEFAULTS), "warm"));
        await().until(() -> client.execute("b", b -> holders("b") == 5));
        LockHandle lock = client.acquire(LockRequest.of("a").leaseTime(ofSeconds(3)));
        await().until(() -> holders("a") == 5);

        servers.subList(0, 2).forEach(silent ? RedisServer::pause : RedisServer::kill);
        await().during(ofSeconds(4)).until(() -> lock.isHeld() && !isFree(rival, "a") && isFree(rival, "b"));

        servers.subList(2, 3).forEach(silent ? RedisServer::pause : RedisServer::kill);
        long start = System.nanoTime();
        assertThatThrownBy(() -> rival.tryAcquire(LockRequest.of("b").waitTime(ofMillis(500))))
                .isInstanceOf(LockUnavailableException.class);
        assertThat(since(start)).isLessThan(ofMillis(2500));
        assertThat(lossOf(lock)).succeedsWithin(ofSeconds(3));
    }

    @Test
    void rivalIsRefusedByANodeThatRestartedEmptyUnderAHolder() {
        LockHandle lock = client(DEFAULTS, 0, 1, 2).acquire("a");

        servers.get(2).restart();

        assertThat(client(DEFAULTS, 2, 3, 4).tryAcquire(LockRequest.of("a").waitTime(ofSeconds(1))))
                .isEmpty();
        assertThat(lock.isHeld()).isTrue();
    }

    @Test
    void holderThatCannotReachItsRestartedNodeIsToldBeforeThatNodeVotes() {
        Relay relay = fleet.own(Relay.to(servers.get(2).port()));
        List<Integer> ports =
                List.of(servers.get(0).port(), servers.get(1).port(), relay.port(), closedPort, closedPort);
        LockHandle lock = fleet.client(store(DEFAULTS, ports)).acquire("a");
        CompletableFuture<Long> told = lossOf(lock);

        relay.silence();
        servers.get(2).restart();

        client(DEFAULTS, 2, 3, 4).execute("a", successor -> assertThat(told).isDone());
    }

    @Test
    void tokensRiseAcrossMajoritiesWhenOneClockIsAnHourAhead() {
        // A node's tokens are its clock, or its counter if that is higher, so this is what a fast clock leaves.
        long ahead = Duration.ofMillis(System.currentTimeMillis()).plusHours(1).toNanos() / 1000;
        servers.get(0).commands().set("lock:~distlock:tokens", "" + ahead);
        List<Long> tokens = new ArrayList<>(List.of(ahead));

        for (LockEngine client :
                List.of(client(NO_GRACE, 0, 1, 2), client(NO_GRACE, 2, 3, 4), client(NO_GRACE, 1, 3, 4))) {
            inParallel(
                    4,
                    thread -> IntStream.range(0, 25)
                            .forEach(i -> client.execute("a", lock -> tokens.add(lock.fencingToken()))));
        }

        assertThat(tokens).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void failedRoundIsUndoneOnEveryNodeEvenOnesThatDidNotAnswer() {
        RedlockStore store =
                store(NO_GRACE, servers.stream().map(RedisServer::port).toList());
        LockEngine client = fleet.client(store);
        servers.subList(0, 3).forEach(RedisServer::pause);

        assertThatThrownBy(() -> client.acquire(once("a"))).isInstanceOf(LockUnavailableException.class);
        servers.subList(0, 3).forEach(RedisServer::resume);

        await().until(() ->
                servers.stream().allMatch(server -> server.commands().exists("lock:~distlock:tokens") == 1));
        await().atMost(ofSeconds(5)).until(() -> holders("a") == 0 && store.isIdle());
    }

    @Test
    void ofCallersThatTryOnceAtTheSameMomentOneWins() {
        List<LockEngine> clients =
                Stream.generate(() -> client(NO_GRACE, 0, 1, 2, 3, 4)).limit(4).toList();
        for (int i = 0; i < 100; i++) {
            LockRequest tick = once("tick" + i);
            var tries = clients.stream()
                    .map(client -> client.acquireAsync(tick).handle((lock, busy) -> lock != null))
                    .toList();

            assertThat(tries).filteredOn(CompletableFuture::join).hasSize(1);
        }
    }

    @Test
    void waiterMakesNoStormWhileAHolderHasABareMajority() {
        var unused = client(NO_GRACE, 0, 1, 2).acquire("a");
        LockEngine waiter = client(NO_GRACE, 0, 1, 2, 3, 4);
        servers.get(4).commands().configResetstat();

        assertThat(waiter.tryAcquire(LockRequest.of("a").waitTime(ofSeconds(2))))
                .isEmpty();

        assertThat(servers.get(4).commands().info("commandstats")).containsPattern("cmdstat_time:calls=[12]?\\d,");
    }

    @Test
    void lockSpreadsToTheNodesThatLackIt() {
        servers.subList(3, 5).forEach(server -> server.commands().set("lock:a", "someone else's"));
        LockHandle lock =
                client(DEFAULTS, 0, 1, 2, 3, 4).acquire(LockRequest.of("a").leaseTime(ofSeconds(3)));
        servers.subList(3, 5).forEach(server -> server.commands().del("lock:a"));
        await().until(() -> holders("a") == 5);

        servers.subList(0, 2).forEach(RedisServer::kill);

        await().during(ofSeconds(4)).atMost(ofSeconds(6)).until(lock::isHeld);
    }

    @Test
    void holderWhoseBareMajorityLosesAKeyIsToldByItsNextRenewal() {
        LockHandle lock = client(NO_GRACE, 0, 1, 2).acquire(LockRequest.of("a").leaseTime(ofSeconds(6)));

        servers.get(0).commands().del("lock:a");

        assertThat(lossOf(lock)).succeedsWithin(ofSeconds(4));
    }

    @Test
    void slowNodeIsWaitedForWhenTheMajorityNeedsIt() {
        Relay far = fleet.own(Relay.to(servers.get(2).port()));
        LockEngine client = fleet.client(
                store(NO_GRACE, List.of(servers.get(0).port(), servers.get(1).port(), far.port())));
        far.delay(ofMillis(120));
        servers.get(0).commands().set("lock:a", "someone else's");

        assertThat(client.tryAcquire(LockRequest.of("a"))).isPresent();
    }

    @Test
    void lockThatIsNeverReleasedIsForgotten() throws Exception {
        RedlockStore store =
                store(NO_GRACE, servers.stream().map(RedisServer::port).toList());
        Lock lock = fleet.client(store).asLock(LockRequest.of("a").leaseTime(ofSeconds(1)));

        assertThat(fork(lock::tryLock).get()).isTrue();

        await().until(store::isIdle);
    }

    private static int portOfAStoppedServer() {
        try (RedisServer server = RedisServer.start()) {
            return server.port();
        }
    }

    private long holders(String name) {
        return servers.stream()
                .filter(server -> server.commands().exists("lock:" + name) == 1)
                .count();
    }

    /** A client that reaches only these nodes; for the others it has ports on which nothing listens. */
    private LockEngine client(RedisSettings settings, Integer... reached) {
        return fleet.client(store(
                settings,
                IntStream.range(0, 5)
                        .mapToObj(node -> List.of(reached).contains(node)
                                ? servers.get(node).port()
                                : closedPort)
                        .toList()));
    }

    private static RedlockStore store(RedisSettings settings, List<Integer> ports) {
        return new RedlockStore(
                ports.stream().map(port -> Fleet.store(port, settings)).toList(), 0);
    }
}
