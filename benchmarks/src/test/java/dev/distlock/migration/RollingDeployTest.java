package dev.distlock.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.distlock.LockHandle;
import dev.distlock.harness.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.api.RLock;

/** Two instances, each on one of the three releases that the manual's rolling deploy goes through. */
@Timeout(60)
class RollingDeployTest {

    private static final String SKU = "A17";

    private static RedisServer redis;
    private static Instance first;
    private static Instance second;
    private static ManualExample example;

    enum Peer {
        REDISSON,
        LOCK4J
    }

    enum Release {
        OLD,
        BOTH,
        NEW
    }

    @BeforeAll
    static void start(@TempDir Path classes) throws Exception {
        redis = RedisServer.start();
        first = Instance.start(redis);
        second = Instance.start(redis);
        example = ManualExample.compile(classes);
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
        redis.close();
    }

    @ParameterizedTest
    @CsvSource({"OLD, OLD", "OLD, BOTH", "BOTH, BOTH", "BOTH, NEW", "NEW, NEW"})
    void noStepOfTheDeployHasAnOverlap(Release one, Release other) throws Exception {
        for (Peer peer : Peer.values()) {
            assertThat(Race.overlaps(side(peer, one, first), side(peer, other, second)))
                    .as("overlaps on the way from %s", peer)
                    .isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void skippingTheMiddleReleaseOverlaps(Peer peer) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> Race.overlaps(side(peer, Release.OLD, first), side(peer, Release.NEW, second)) > 0);
    }

    @Test
    void withBothAnnotationsLock4jsLockIsTakenFirst() throws Exception {
        var call = new FutureTask<>(() ->
                first.stock().underBoth("B2", () -> redis.commands().exists("lock4j:stock#B2", "lock:stock:B2")));
        try (LockHandle ours = second.locks().acquire("stock:B2")) {
            new Thread(call).start();
            await().until(() -> redis.commands().exists("lock4j:stock#B2") == 1);
            ours.ensureHeld();
            assertThat(call).isNotDone();
        }
        assertThat(call.get()).isEqualTo(2L);
    }

    private static Race.Side side(Peer peer, Release release, Instance instance) {
        return switch (release) {
            case OLD -> peer == Peer.LOCK4J ? work -> instance.stock().underOld(SKU, work) : underRedisson(instance);
            case BOTH ->
                peer == Peer.LOCK4J ? work -> instance.stock().underBoth(SKU, work) : example.on(instance, SKU);
            case NEW -> work -> instance.stock().underNew(SKU, work);
        };
    }

    private static Race.Side underRedisson(Instance instance) {
        return work -> {
            RLock lock = instance.redisson().getLock("stock:" + SKU);
            lock.lock();
            try {
                return work.call();
            } finally {
                lock.unlock();
            }
        };
    }
}
