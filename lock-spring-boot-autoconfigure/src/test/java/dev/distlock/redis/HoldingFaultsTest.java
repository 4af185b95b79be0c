package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.lossOf;
import static dev.distlock.core.Fleet.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.LockSettings;
import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class HoldingFaultsTest {

    private static final LockRequest SHORT = LockRequest.of("a").leaseTime(ofSeconds(2));

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer redis = fleet.own(RedisServer.start());
    final Relay relay = fleet.own(Relay.to(redis.port()));
    final LockEngine rival = fleet.client(redis.port());

    @Test
    void separateJvmsLoseNoUpdate() {
        redis.commands().set("n", "0");
        List<ChildJvm> jvms = Stream.generate(() -> fleet.own(LockProcess.start(redis)))
                .limit(3)
                .toList();
        jvms.forEach(jvm -> jvm.awaitLine("ready"));

        jvms.forEach(jvm -> jvm.send("count 4 500"));
        jvms.forEach(jvm -> jvm.awaitLine("counted"));

        assertThat(redis.commands().get("n")).isEqualTo("6000");
    }

    @Test
    void sleepingWaiterTakesOverFromAKilledHolderWithinTheLeaseAndASecond() {
        ChildJvm holder = fleet.own(LockProcess.start(redis));
        holder.send("hold a PT2S");
        holder.awaitLine("token");
        CompletableFuture<LockHandle> waiting = rival.acquireAsync(LockRequest.of("a"));
        await().until(() -> RedisContract.waiters(redis.commands(), "a") == 1);

        holder.kill();
        long killed = System.nanoTime();

        waiting.join().close();
        assertThat(since(killed)).isLessThan(ofSeconds(3));
    }

    @Test
    void holderPausedPastItsLeaseIsToldAndLeavesItsSuccessorAlone() {
        ChildJvm holder = fleet.own(LockProcess.start(redis));
        holder.send("hold a PT2S");
        long oldToken = Long.parseLong(holder.awaitLine("token").substring("token ".length()));
        holder.pause();

        try (LockHandle successor = rival.acquire("a")) {
            holder.resume();
            holder.awaitLine("told", ofSeconds(2));
            holder.send("close");

            assertThat(holder.awaitLine("held")).isEqualTo("held false");
            assertThat(holder.awaitLine("closed")).isEqualTo("closed lost");
            assertThat(successor.fencingToken()).isGreaterThan(oldToken);
            assertThat(isFree(fleet.client(redis.port()), "a")).isFalse();
        }
    }

    @Test
    void holderOnASilentNetworkIsToldBeforeAnyoneElseIsGranted() {
        LockHandle lock = fleet.client(relay.port()).acquire(SHORT);
        CompletableFuture<Long> told = lossOf(lock);
        relay.silence();

        rival.execute("a", successor -> assertThat(told).isDone());
        assertThat(lock.isHeld()).isFalse();
    }

    @Test
    void failedRenewalIsTriedAgainAndOtherLocksRenewAsEver() {
        LockEngine client = fleet.client(redis.port());
        LockHandle failing = client.acquire(SHORT.leaseTime(ofSeconds(3)));
        LockHandle other = client.acquire(LockRequest.of("b").leaseTime(ofSeconds(3)));
        redis.commands().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.HSET));
        await().until(() -> !redis.commands().aclLog().isEmpty());
        redis.commands().aclSetuser("default", AclSetuserArgs.Builder.allCommands());

        assertThat(rival.tryAcquire(LockRequest.of("a").waitTime(ofSeconds(4)))).isEmpty();
        assertThat(List.of(failing, other)).allMatch(LockHandle::isHeld);
    }

    @Test
    void renewalThatIsLostWithItsConnectionIsTriedAgain() {
        LockHandle lock = fleet.client(relay.port()).acquire(SHORT.leaseTime(ofSeconds(3)));
        relay.blackhole();

        assertThat(rival.tryAcquire(LockRequest.of("a").waitTime(ofSeconds(4)))).isEmpty();
        assertThat(lock.isHeld()).isTrue();
    }

    @Test
    void releaseThatTimesOutIsNoErrorAndStopsRenewal(CapturedOutput log) {
        LockEngine client = fleet.client(relay.port());
        String result = client.execute(SHORT.leaseTime(ofSeconds(3)), lock -> {
            relay.silence();
            return "done";
        });

        assertThat(result).isEqualTo("done");
        assertThat(log).contains("Lock 'a' is not released yet");
        rival.acquire("a").close();
        await().until(client::isIdle);
    }

    @Test
    void releaseThatIsLostIsSentAgain() {
        LockHandle lock = fleet.client(relay.port()).acquire("a");
        relay.blackhole();
        lock.close();

        rival.acquire("a").close();
    }

    @Test
    void holderOfADeletedKeyIsToldByItsNextRenewal() {
        LockHandle lock = fleet.client(redis.port()).acquire(SHORT.leaseTime(ofSeconds(3)));
        CompletableFuture<Long> told = lossOf(lock);
        redis.commands().flushall();

        assertThat(told).succeedsWithin(ofSeconds(2));
        assertThat(lossOf(lock)).succeedsWithin(ofSeconds(2));
        assertThatThrownBy(lock::close).isInstanceOf(LockLostException.class).hasMessageContaining("evicts");
    }

    @Test
    void releaseReportsALossThatNoRenewalHadSeen() {
        assertThatThrownBy(() -> rival.execute("a", lock -> redis.commands().del("lock:a")))
                .isInstanceOf(LockLostException.class);
    }

    @Test
    void lossInterruptsTheBodyAndTheInterruptDoesNotLeak() {
        assertThatThrownBy(() -> rival.execute(SHORT, lock -> {
                    redis.commands().del("lock:a");
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                    return null;
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void lossNeverReplacesTheBodysException() {
        assertThatThrownBy(() -> rival.execute(SHORT, lock -> {
                    redis.commands().del("lock:a");
                    return new CompletableFuture<>().get();
                }))
                .isInstanceOf(InterruptedException.class)
                .satisfies(thrown -> assertThat(thrown.getSuppressed())
                        .hasOnlyElementsOfType(LockLostException.class)
                        .hasSize(1));
    }

    @Test
    void bodyIsLeftInPeaceWithoutInterruptOnLoss() {
        LockEngine client = fleet.own(new LockEngine(
                Fleet.store(redis.port(), Fleet.NO_GRACE),
                new LockSettings(ofSeconds(1), ofSeconds(1), false, Duration.ZERO, "app")));

        assertThatThrownBy(() -> client.execute("a", lock -> {
                    redis.commands().del("lock:a");
                    lossOf(lock).get();
                    return assertThat(Thread.interrupted()).isFalse();
                }))
                .isInstanceOf(LockLostException.class);
    }

    @Test
    void lostLockIsNotEnteredAgain() {
        assertThatThrownBy(() -> rival.execute(SHORT, lock -> {
                    redis.commands().del("lock:a");
                    lossOf(lock).join();
                    Thread.interrupted();
                    return rival.execute("a", inner -> redis.commands().set("ran", "yes"));
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(redis.commands().get("ran")).isNull();
    }

    @Test
    void threadThatDiesHoldingAJdkLockIsLogged(CapturedOutput log) {
        Fleet.fork(rival.asLock(SHORT)::tryLock);

        await().until(() -> log.getAll().contains("ended without unlocking"));
    }

    @Test
    void blockedListenerDelaysNoRenewal() {
        LockHandle lost = rival.acquire(LockRequest.of("b").leaseTime(ofMillis(600)));
        CompletableFuture<Void> unblock = new CompletableFuture<>();
        lost.onLost(unblock::join);
        LockHandle kept = rival.acquire(SHORT);
        redis.commands().del("lock:b");

        assertThat(fleet.client(redis.port()).tryAcquire(SHORT.waitTime(ofSeconds(3))))
                .isEmpty();
        assertThat(kept.isHeld()).isTrue();
        unblock.complete(null);
    }

    @Test
    void outerBodyIsStillInterruptedAfterAnInnerOneHasClearedTheFlag() {
        assertThatThrownBy(() -> rival.execute(SHORT, outer -> {
                    assertThatThrownBy(() -> rival.execute(LockRequest.of("b").leaseTime(ofSeconds(1)), inner -> {
                                redis.commands().del("lock:b");
                                lossOf(inner).join();
                                CompletableFuture.runAsync(
                                                () -> redis.commands().del("lock:a"))
                                        .join();
                                return lossOf(outer).join();
                            }))
                            .isInstanceOf(LockLostException.class);
                    return assertThat(Thread.currentThread().isInterrupted()).isTrue();
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void acquireThatArrivesAfterItsOwnReleaseIsUndone() {
        LockEngine client = fleet.client(relay.port());
        client.acquire("warm").close();
        relay.stall();
        client.acquire("a").close();
        String tokens = redis.commands().get("lock:~distlock:tokens");

        relay.heal();
        await().until(() -> !redis.commands().get("lock:~distlock:tokens").equals(tokens));

        rival.acquire("a").close();
    }

    @Test
    void aForcedHolderThatCannotBeToldKeepsTheLockUntilItsLeaseIsOver() {
        Relay relay = fleet.own(Relay.to(redis.port()));
        LockHandle cutOff =
                fleet.client(relay.port()).acquire(LockRequest.of("a").leaseTime(ofSeconds(2)));
        LockEngine operator = fleet.client(redis.port());
        relay.silence();

        assertThat(operator.force("a", cutOff.fencingToken()).join()).isTrue();

        operator.execute("a", successor -> assertThat(cutOff.isHeld()).isFalse());
    }

    @Test
    void aForcedHolderThatMissesTheNewsIsToldByItsNextRenewal() {
        redis.commands().aclSetuser("default", AclSetuserArgs.Builder.resetChannels());
        LockHandle deaf = fleet.client(redis.port()).acquire(LockRequest.of("a").leaseTime(ofSeconds(3)));

        fleet.client(redis.port()).force("a", deaf.fencingToken()).join();

        await().until(() -> !deaf.isHeld());
        assertThatThrownBy(deaf::close).hasMessageContaining("by force");
    }
}
