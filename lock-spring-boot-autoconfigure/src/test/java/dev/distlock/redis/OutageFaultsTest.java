package dev.distlock.redis;

import static dev.distlock.core.Fleet.DEFAULTS;
import static dev.distlock.core.Fleet.GRACE;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.lossOf;
import static dev.distlock.core.Fleet.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockUnavailableException;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One server that is down, silent, restarted or unwell, under default settings. */
class OutageFaultsTest {

    private static final LockRequest BRIEF = LockRequest.of("a").waitTime(ofMillis(500));

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer redis = fleet.own(RedisServer.start());
    final Relay relay = fleet.own(Relay.to(redis.port()));

    @Test
    void firstLockOnANewServerWaitsOutTheGraceEvenWithNoWaitTime() {
        long started = System.nanoTime();
        redis.restart();

        assertThat(isFree(fleet.client(redis.port(), DEFAULTS), "a")).isTrue();
        assertThat(since(started)).isBetween(GRACE, GRACE.plusSeconds(4));
    }

    @Test
    void applicationStartsWithRedisDownFailsQuicklyAndRecovers() {
        redis.kill();
        LockEngine client = fleet.client(redis.port());
        long start = System.nanoTime();

        assertThatThrownBy(() -> client.acquire("a"))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll(redis.address(), "spring.data.redis");
        assertThat(since(start)).isLessThan(ofSeconds(2));

        redis.restart();
        assertWorksWithinTwoSeconds(client);
    }

    @Test
    void stoppedServerIsUnavailableAndNotBusy() {
        LockEngine client = fleet.client(redis.port());
        redis.kill();
        assertUnavailableInTime(client);

        redis.restart();
        assertWorksWithinTwoSeconds(client);
    }

    @Test
    void silentServerIsUnavailableAndWhatWasAskedMeanwhileIsUndone() {
        LockEngine client = fleet.client(redis.port());
        redis.pause();
        assertUnavailableInTime(client);

        redis.resume();
        assertWorksWithinTwoSeconds(client);
    }

    @Test
    void everyLocalWaiterLearnsOfAnOutageAndNoneIsToldBusy() {
        LockEngine client = fleet.client(relay.port());
        relay.silence();

        inParallel(20, thread -> assertUnavailableInTime(client));
    }

    @Test
    void deadConnectionThatIsNeverResetIsReplaced() {
        LockEngine client = fleet.client(relay.port());
        relay.blackhole();

        assertThat(client.execute(BRIEF.waitTime(ofSeconds(1)), LockHandle::isHeld))
                .isTrue();
    }

    @Test
    void acquireWhoseReplyIsLostIsHeldExactlyOnce() {
        LockEngine client = fleet.client(relay.port());
        relay.dropReplies();
        CompletableFuture<LockHandle> acquiring =
                client.acquireAsync(LockRequest.of("a").permits(2));
        await().until(() -> redis.commands().exists("lock:a") == 1);
        relay.cut();
        relay.heal();

        LockHandle lock = acquiring.join();
        assertThat(redis.commands().hvals("lock:a"))
                .filteredOn(entry -> entry.startsWith("h "))
                .hasSize(1);
        lock.close();
        assertThat(redis.commands().exists("lock:a")).isZero();
    }

    @Test
    void holderTakesItsLockBackFromAServerThatRestartedEmpty() {
        LockHandle lock = fleet.client(redis.port(), DEFAULTS).acquire("a");
        redis.restart();
        LockEngine rival = fleet.client(redis.port(), DEFAULTS);

        assertThat(isFree(rival, "a")).isFalse();
        assertThat(lock.isHeld()).isTrue();
        lock.close();
        assertThat(rival.acquire("a").fencingToken()).isGreaterThan(lock.fencingToken());
    }

    @Test
    void holderThatCannotReachARestartedServerIsToldBeforeAnotherIsGranted() {
        LockHandle lock = fleet.client(relay.port(), DEFAULTS).acquire("a");
        CompletableFuture<Long> told = lossOf(lock);
        relay.silence();
        redis.restart();

        fleet.client(redis.port(), DEFAULTS).execute("a", successor -> {
            assertThat(told).isDone();
            return assertThat(successor.fencingToken()).isGreaterThan(lock.fencingToken());
        });
        relay.heal();
        assertThat(lock.isHeld()).isFalse();
    }

    @Test
    void shortBlipCostsNoLock() {
        LockEngine rival = fleet.client(redis.port(), DEFAULTS);
        LockHandle lock = fleet.client(relay.port(), DEFAULTS).acquire("a");
        relay.silence();
        assertThat(rival.tryAcquire(BRIEF.waitTime(ofSeconds(1)))).isEmpty();
        relay.cut();
        relay.heal();

        assertThat(rival.tryAcquire(BRIEF.waitTime(GRACE))).isEmpty();
        assertThat(lock.isHeld()).isTrue();
    }

    @Test
    void flushedScriptIsLoadedAgain() {
        LockEngine client = fleet.client(redis.port());
        client.execute("a", lock -> redis.commands().scriptFlush());
        redis.commands().scriptFlush();

        assertThat(isFree(client, "a")).isTrue();
    }

    @Test
    void fullServerRefusesNewLocksButRenewsAndReleasesHeldOnes() {
        LockEngine client = fleet.client(redis.port());
        LockHandle lock = client.acquire(LockRequest.of("a").leaseTime(ofSeconds(1)));
        redis.commands().configSet("maxmemory", "1");

        assertThatThrownBy(() -> client.acquire("b"))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("maxmemory");
        await().during(ofMillis(1500)).until(lock::isHeld);
        lock.close();
        assertThat(redis.commands().exists("lock:a", "lock:b")).isZero();
    }

    @Test
    void serverThatHasBecomeAReplicaGrantsNothingUntilItIsAPrimaryAgain() {
        LockEngine client = fleet.client(redis.port());
        redis.commands().replicaof("127.0.0.1", fleet.own(RedisServer.start()).port());

        assertThatThrownBy(() -> client.acquire(BRIEF))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("replica");
        redis.commands().replicaofNoOne();
        assertWorksWithinTwoSeconds(client);
    }

    @Test
    void serverThatIsBusyWithAScriptIsReportedAndWaitedFor() {
        LockEngine client = fleet.client(redis.port());
        redis.commands().configSet("lua-time-limit", "10");
        try (var other = RedisClient.create(redis.url())) {
            other.connect().async().eval("for i = 1, 1e10 do end", ScriptOutputType.STATUS);
            await().untilAsserted(
                            () -> assertThatThrownBy(redis.commands()::ping).hasMessageContaining("BUSY"));

            assertThatThrownBy(() -> client.acquire(BRIEF))
                    .isInstanceOf(LockUnavailableException.class)
                    .hasMessageContaining("BUSY");
            redis.commands().scriptKill();
            assertWorksWithinTwoSeconds(client);
        }
    }

    @Test
    void serverThatIsLoadingIsReportedAndWaitedFor(@TempDir Path data) {
        String[] slowToLoad = {"--dir", data.toString(), "--key-load-delay", "10000", "--rdbcompression", "no"};
        redis.restart(slowToLoad);
        // Large values, because a loading Redis 6.2 answers only once in each 2 MB.
        IntStream.range(0, 400).forEach(i -> redis.commands().setrange("k" + i, 256 * 1024, "end"));
        redis.commands().save();
        LockEngine client = fleet.client(redis.port());
        redis.kill();
        FutureTask<Boolean> loaded = fork(() -> {
            redis.restart(slowToLoad);
            return true;
        });

        assertThatThrownBy(() -> client.acquire(BRIEF))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("LOADING");
        assertThat(loaded).succeedsWithin(ofSeconds(30));
        assertWorksWithinTwoSeconds(client);
    }

    private static void assertUnavailableInTime(LockEngine client) {
        long start = System.nanoTime();
        assertThatThrownBy(() -> client.tryAcquire(BRIEF)).isInstanceOf(LockUnavailableException.class);
        assertThat(since(start)).isLessThan(ofMillis(2500));
    }

    private static void assertWorksWithinTwoSeconds(LockEngine client) {
        await().atMost(ofSeconds(2))
                .ignoreException(LockUnavailableException.class)
                .until(() -> isFree(client, "a"));
    }

    @Test
    void graceLengthensAWaitByNoMoreThanItself() {
        var unused = fleet.client(redis.port(), DEFAULTS).acquire("a");
        LockEngine client = fleet.client(redis.port(), DEFAULTS);
        long start = System.nanoTime();
        CompletableFuture<LockHandle> waiting =
                client.acquireAsync(LockRequest.of("a").waitTime(ofSeconds(4)));
        await().until(() -> since(start).toMillis() > 3000);

        redis.restart();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(LockBusyException.class);
        assertThat(since(start)).isLessThan(GRACE.plusSeconds(4 + 2));
    }

    @Test
    void serverThatTakesOverAnAddressWaitsOutTheGraceHoweverLongItHasBeenUp() {
        RedisServer other = fleet.own(RedisServer.start());
        LockHandle lock = fleet.client(redis.port(), DEFAULTS).acquire("a");
        LockEngine rival = fleet.client(relay.port(), DEFAULTS);
        await().until(() -> Long.parseLong(other.info("uptime_in_seconds")) > GRACE.toSeconds() + 1);
        CompletableFuture<Long> told = lossOf(lock);

        redis.pause();
        relay.redirect(other.port());

        rival.execute("a", successor -> assertThat(told).isDone());
    }
}
