package dev.distlock.migration;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.lock.LockInfo;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.api.RLock;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;

/** With no {@code key-prefix}, a peer's lock and ours are one key in Redis. */
@Timeout(60)
class SharedKeyTest {

    private static final long LONG_LEASE = 30_000;

    private static RedisServer redis;
    private static Instance instance;

    private final String key = "stock:" + UUID.randomUUID();

    enum Peer {
        REDISSON,
        REDISSON_FAIR,
        LOCK4J;

        /** Tries once for a lease that is not renewed, and gives the way to unlock. */
        Optional<Runnable> tryLock(String key, long leaseMillis) throws InterruptedException {
            if (this == LOCK4J) {
                LockInfo lock = instance.lock4j().lock(key, leaseMillis, 0);
                return Optional.ofNullable(lock)
                        .map(held -> () -> instance.lock4j().releaseLock(held));
            }
            RLock lock = this == REDISSON
                    ? instance.redisson().getLock(key)
                    : instance.redisson().getFairLock(key);
            return lock.tryLock(0, leaseMillis, MILLISECONDS) ? Optional.of(lock::unlock) : Optional.empty();
        }
    }

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        instance = Instance.start(redis, "distributed-lock.key-prefix=");
    }

    @AfterAll
    static void stop() {
        instance.close();
        redis.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"REDISSON", "LOCK4J"})
    void contendersForOneKeyNeverOverlap(Peer peer) throws Exception {
        Race.Side theirs = work -> {
            Runnable unlock = await().until(() -> peer.tryLock(key, LONG_LEASE), Optional::isPresent)
                    .orElseThrow();
            try {
                return work.call();
            } finally {
                unlock.run();
            }
        };

        assertThat(Race.overlaps(theirs, work -> instance.locks().execute(key, lock -> work.call())))
                .isZero();
    }

    @ParameterizedTest
    @EnumSource
    void weWaitForAPeersKeyWithoutTouchingIt(Peer peer) throws Exception {
        Runnable unlock = peer.tryLock(key, LONG_LEASE).orElseThrow();
        String before = snapshot();
        CompletableFuture<LockHandle> waiter =
                instance.locks().acquireAsync(LockRequest.of(key).fair());

        assertThatThrownBy(() -> instance.locks().acquire(LockRequest.of(key).waitTime(Duration.ofMillis(150))))
                .isInstanceOf(LockBusyException.class)
                .hasMessageContaining("another program");
        assertThat(waiter).isNotDone();
        assertThat(snapshot()).isEqualTo(before);

        unlock.run();
        waiter.get().close();
    }

    @ParameterizedTest
    @EnumSource
    void aPeerIsRefusedWhileWeHoldAndAsOurQueueMovesUp(Peer peer) throws Exception {
        LockHandle holder = instance.locks().acquire(LockRequest.of(key).fair());
        CompletableFuture<LockHandle> waiter =
                instance.locks().acquireAsync(LockRequest.of(key).fair());
        await().until(() -> redis.commands().hvals(key).stream().anyMatch(entry -> entry.startsWith("w ")));

        assertThat(peer.tryLock(key, LONG_LEASE)).isEmpty();
        holder.close();
        assertThat(peer.tryLock(key, LONG_LEASE)).isEmpty();
        waiter.get().close();
        await().until(() -> peer.tryLock(key, LONG_LEASE), Optional::isPresent);
    }

    @ParameterizedTest
    @EnumSource
    void aPeerWhoseLeaseRanOutFailsToUnlockAndLeavesOurKeyAlone(Peer peer) throws Exception {
        Runnable unlock = peer.tryLock(key, 100).orElseThrow();

        try (LockHandle ours = instance.locks().acquire(key)) {
            String before = snapshot();
            assertThatThrownBy(unlock::run)
                    .hasStackTraceContaining(peer == Peer.LOCK4J ? "WRONGTYPE" : "IllegalMonitorStateException");
            assertThat(snapshot()).isEqualTo(before);
            ours.ensureHeld();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPeerGetsAKeyThatWeOverstayOnlyOnceWeKnow(Peer peer) {
        LockHandle ours = instance.locks().acquire(LockRequest.of(key).maxHoldTime(Duration.ofMillis(50)));

        await().until(() -> peer.tryLock(key, LONG_LEASE), Optional::isPresent);

        assertThat(ours.isHeld()).isFalse();
        String before = snapshot();
        assertThatThrownBy(ours::close).isInstanceOf(LockLostException.class);
        assertThat(snapshot()).isEqualTo(before);
    }

    @Test
    void renewalsKeepTheOtherSideOutPastTheLease() {
        RLock redissons = instance.redisson().getLock(key + ":redisson");
        assertThat(redissons.tryLock()).isTrue();
        LockInfo lock4js = instance.lock4j().lock(key + ":lock4j", -1, 0);
        try (LockHandle ours = instance.locks().acquire(LockRequest.of(key).leaseTime(Instance.RENEWED_LEASE))) {
            await().during(Instance.RENEWED_LEASE.plusMillis(100)).until(() -> {
                for (Peer peer : Peer.values()) {
                    assertThat(peer.tryLock(key, LONG_LEASE)).isEmpty();
                }
                for (String theirs : List.of(redissons.getName(), lock4js.getLockKey())) {
                    assertThat(instance.locks()
                                    .tryAcquire(LockRequest.of(theirs).waitTime(Duration.ZERO)))
                            .isEmpty();
                }
                return ours.isHeld();
            });
        }
        redissons.unlock();
        assertThat(instance.lock4j().releaseLock(lock4js)).isTrue();
    }

    @Test
    void aRedissonWaiterSleepsThroughOurRelease() throws Exception {
        var waiter = new FutureTask<>(() -> instance.redisson().getLock(key).tryLock(LONG_LEASE, MILLISECONDS));
        Thread thread = new Thread(waiter);
        try (LockHandle ours = instance.locks().acquire(key)) {
            thread.start();
            await().until(() -> Arrays.stream(thread.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().equals("java.util.concurrent.Semaphore")));
            ours.ensureHeld();
        }

        await().during(Duration.ofMillis(200)).until(() -> redis.commands().exists(key) == 0 && !waiter.isDone());
        waiter.cancel(true);
    }

    /** It takes a hash with no field {@code mode} to be free. */
    @Test
    void redissonsReadWriteLockAndOursKeepEachOtherOut() {
        var theirs = instance.redisson().getReadWriteLock(key);
        try (LockHandle ours = instance.locks().acquire(key)) {
            assertThat(theirs.writeLock().tryLock()).isFalse();
            assertThat(theirs.readLock().tryLock()).isFalse();
            ours.ensureHeld();
        }
        assertThat(theirs.readLock().tryLock()).isTrue();
        assertThat(instance.locks().tryAcquire(LockRequest.of(key).waitTime(Duration.ZERO)))
                .isEmpty();
    }

    @Test
    void springIntegrationFailsOnOurKeyInsteadOfWaiting() {
        var registry = new RedisLockRegistry(instance.context().getBean(RedisConnectionFactory.class), "registry");
        try (LockHandle ours = instance.locks().acquire("registry:" + key)) {
            assertThatThrownBy(() -> registry.obtain(key).tryLock())
                    .isInstanceOf(CannotAcquireLockException.class)
                    .hasStackTraceContaining("WRONGTYPE");
            ours.ensureHeld();
        } finally {
            registry.destroy();
        }
    }

    private String snapshot() {
        return Arrays.toString(redis.commands().dump(key)) + " until "
                + redis.commands().pexpiretime(key);
    }

    /** On the caller's thread, because a Redisson lock belongs to the thread that took it. */
    private static ConditionFactory await() {
        return Awaitility.await().pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }
}
