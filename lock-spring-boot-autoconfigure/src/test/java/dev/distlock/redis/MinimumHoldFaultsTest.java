package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.redlock.RedlockStore;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Servers that lose their data under a lock that has been released, and stays for its minimum hold. */
class MinimumHoldFaultsTest {

    private static final RedisSettings SHORT_GRACE = new RedisSettings("lock:", OptionalInt.empty(), ofSeconds(1));
    private static final LockRequest JOB = LockRequest.of("job").minHoldTime(ofHours(1));

    @RegisterExtension
    final Fleet fleet = new Fleet();

    @Test
    void aMinimumHoldIsTakenBackAfterEachRestartUnlessItWasForcedOut() {
        RedisServer redis = fleet.own(RedisServer.start());
        LockEngine client = fleet.client(redis.port(), SHORT_GRACE);
        forceOutAMinimumHold(client, List.of(redis));
        long token = client.execute(JOB, LockHandle::fencingToken);

        restartAndAwaitTheHold(redis);
        restartAndAwaitTheHold(redis);

        LockEngine rival = fleet.client(redis.port());
        assertThat(isFree(rival, "job")).isFalse();
        assertThat(isFree(rival, "forced")).isTrue();
        assertThat(rival.inspect("job").join().holders()).singleElement().satisfies(holder -> {
            assertThat(holder.token()).isEqualTo(token);
            assertThat(holder.leftMillis()).isLessThan(ofHours(1).toMillis());
        });
    }

    @Test
    void aMinimumHoldOutlivesARestartOfEveryRedlockNodeInTurnUnlessItWasForcedOut() {
        List<RedisServer> nodes =
                Stream.generate(() -> fleet.own(RedisServer.start())).limit(3).toList();
        LockEngine client = fleet.client(new RedlockStore(
                nodes.stream()
                        .map(node -> Fleet.store(node.port(), SHORT_GRACE))
                        .toList(),
                0));
        forceOutAMinimumHold(client, nodes);
        LockHandle lock = client.acquire(JOB);
        await().until(() -> nodes.stream().allMatch(node -> node.commands().exists("lock:job") == 1));
        lock.close();

        nodes.forEach(MinimumHoldFaultsTest::restartAndAwaitTheHold);

        assertThat(nodes).allMatch(node -> node.commands().exists("lock:forced") == 0);
    }

    @Test
    void nothingIsLeftOfAMinimumHoldThatIsOver() {
        LockEngine client = fleet.client(fleet.own(RedisServer.start()).port());

        client.acquire(JOB.minHoldTime(ofMillis(200))).close();

        await().until(client::isIdle);
    }

    private static void forceOutAMinimumHold(LockEngine client, List<RedisServer> servers) {
        // A client subscribes in the background, and hears of nothing before that.
        await().until(() -> servers.stream()
                .noneMatch(server -> server.commands().pubsubChannels().isEmpty()));
        long token = client.execute(LockRequest.of("forced").minHoldTime(ofHours(1)), LockHandle::fencingToken);
        await().until(() -> servers.stream()
                .allMatch(server -> server.commands().exists("lock:forced") == 0
                        || server.commands().hvals("lock:forced").contains("left")));
        assertThat(client.force("forced", token).join()).isTrue();
        await().until(client::isIdle);
    }

    private static void restartAndAwaitTheHold(RedisServer server) {
        server.restart();
        await().until(() -> server.commands().hvals("lock:job").contains("left"));
    }
}
