package dev.distlock.redis;

import static dev.distlock.core.Fleet.DEFAULTS;
import static dev.distlock.core.Fleet.GRACE;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.lossOf;
import static dev.distlock.core.Fleet.once;
import static java.time.Duration.ZERO;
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
import dev.distlock.idempotency.SettlingIdempotencyTemplate;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A primary whose link to its one replica fails. */
class ReplicaFaultsTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer primary = fleet.own(RedisServer.start());
    final Relay replication = fleet.own(Relay.to(primary.port()));
    final RedisServer replica = fleet.own(RedisServer.start("--replicaof", "127.0.0.1", "" + replication.port()));

    ReplicaFaultsTest() {
        primary.commands().set("probe", "1");
        await().until(() -> primary.commands().waitForReplication(1, 100) == 1
                && primary.info("slave0").contains("online"));
    }

    @Test
    void grantThatIsReportedIsOnTheReplica() {
        replication.delay(ofMillis(200));
        LockHandle first = fleet.client(primary.port()).acquire("a");
        assertThat(replica.commands().exists("lock:a")).isOne();

        CompletableFuture<LockHandle> waiting = fleet.client(primary.port()).acquireAsync(LockRequest.of("a"));
        await().until(() -> RedisContract.waiters(primary.commands(), "a") == 1);
        fork(() -> {
            first.close();
            return true;
        });

        long token = waiting.join().fencingToken();
        assertThat(replica.commands().hvals("lock:a")).anyMatch(entry -> entry.contains(" " + token + " "));
    }

    @Test
    void grantThatNoReplicaAcknowledgesIsNeverReportedAndIsUndone() {
        LockEngine client = fleet.client(primary.port());
        replication.silence();

        assertThatThrownBy(() -> client.acquire(once("a")))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("replica-acks");
        await().atMost(ofSeconds(5)).until(() -> primary.commands().exists("lock:a") == 0);
    }

    @Test
    void locksWorkAgainWithinEightSecondsOfTheOnlyReplicaFallingSilent() {
        LockEngine client = fleet.client(primary.port());
        replication.silence();

        assertThat(client.tryAcquire(LockRequest.of("a").waitTime(ofSeconds(8))))
                .isPresent();
    }

    @Test
    void fixedNumberOfAcksIsNeverLowered() {
        LockEngine client = fleet.client(primary.port(), new RedisSettings("lock:", OptionalInt.of(2), ZERO));

        assertThatThrownBy(() -> client.acquire(once("a"))).hasMessageContainingAll("1 of the 2", "replica-acks");
    }

    @Test
    void replicaThatDroppedOffAndIsPromotedMakesNoSecondHolder() {
        replication.close();
        await().until(() -> primary.info("connected_slaves").equals("0"));
        LockHandle lock = fleet.client(primary.port(), DEFAULTS).acquire("a");
        CompletableFuture<Long> told = lossOf(lock);
        await().until(() -> Long.parseLong(replica.info("uptime_in_seconds")) > GRACE.toSeconds() + 1);

        primary.kill();
        replica.commands().replicaofNoOne();

        fleet.client(replica.port(), DEFAULTS).execute("a", successor -> {
            assertThat(told).isDone();
            return assertThat(successor.fencingToken()).isGreaterThan(lock.fencingToken());
        });
    }

    @Test
    void refusalThatOvertakesAGrantDoesNotWasteTheFreePermit() {
        LockRequest permit = once("a").permits(2);
        LockEngine client = fleet.client(primary.port());
        var unused = client.acquire(permit);
        replication.delay(ofMillis(100));

        var tries = List.of(client.acquireAsync(permit), client.acquireAsync(permit));

        assertThat(tries)
                .filteredOn(one -> one.handle((lock, busy) -> lock != null).join())
                .hasSize(1);
    }

    @Test
    void primaryIsFoundAnywhereInAFixedList() {
        RedisAddress address = Fleet.addressOf(
                List.of("spring.data.redis.masterreplica.nodes=" + replica.address() + "," + primary.address()));

        assertThat(fleet.client(new RedisLockStore(address, Fleet.NO_GRACE)).execute("a", LockHandle::isHeld))
                .isTrue();
    }

    @Test
    void anIdempotentResultThatIsReturnedIsOnTheReplica() {
        replication.delay(ofMillis(200));
        new SettlingIdempotencyTemplate(fleet.client(primary.port())).execute("a", String.class, () -> "done");
        assertThat(replica.commands().get("lock:~distlock:once:a")).endsWith("\"done\"");
    }
}
