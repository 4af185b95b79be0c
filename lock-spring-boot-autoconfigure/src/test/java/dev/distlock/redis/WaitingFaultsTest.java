package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitingFaultsTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer redis = fleet.own(RedisServer.start());
    final LockEngine holder = fleet.client(redis.port());
    final LockEngine waiter = fleet.client(redis.port());

    @Test
    void fiftyDeadWaitersCostTheLiveOneAboutTwoSecondsInAll() {
        LockHandle held = holder.acquire("a");
        ChildJvm doomed = fleet.own(LockProcess.start(redis));
        doomed.send("queue a 50");
        awaitWaiters(50);
        CompletableFuture<LockHandle> live =
                waiter.acquireAsync(LockRequest.of("a").waitTime(ofSeconds(60)));
        awaitWaiters(51);

        doomed.kill();
        held.close();
        long released = System.nanoTime();

        live.join().close();
        assertThat(since(released)).isLessThan(ofSeconds(3));
    }

    @Test
    void waiterThatIsPausedPastItsGrantDoesNotBelieveTheOldNews() {
        Relay relay = fleet.own(Relay.to(redis.port()));
        LockHandle held = holder.acquire("a");
        CompletableFuture<LockHandle> late =
                fleet.client(relay.port()).acquireAsync(LockRequest.of("a").leaseTime(ofMillis(400)));
        awaitWaiters(1);
        relay.silence();
        held.close();

        try (LockHandle successor = waiter.acquire("a")) {
            relay.heal();
            await().until(() -> late.isDone() || RedisContract.waiters(redis.commands(), "a") == 1);
            assertThat(late).isNotDone();
            assertThat(successor.isHeld()).isTrue();
        }
        late.join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readerDoesNotInheritAnOldTokenFromAGrantWhoseReplyWasLateOrLost(boolean lost) {
        LockRequest read = LockRequest.of("a").shared();
        Relay relay = fleet.own(Relay.to(redis.port()));
        LockEngine slow = fleet.client(relay.port());
        if (lost) {
            relay.dropReplies();
        } else {
            relay.delay(ofMillis(800));
        }
        CompletableFuture<LockHandle> first = slow.acquireAsync(read);
        await().until(() -> redis.commands().exists("lock:a") == 1);
        long between = holder.execute(read, LockHandle::fencingToken);

        CompletableFuture<LockHandle> second = slow.acquireAsync(read);
        first.cancel(false);
        relay.heal();
        if (lost) {
            relay.cut();
        }

        assertThat(second.join().fencingToken()).isGreaterThan(between);
    }

    @Test
    void writerGetsItsTurnWhileReadersKeepArriving() throws Exception {
        AtomicBoolean written = new AtomicBoolean();
        LockRequest read = LockRequest.of("a").shared();
        LockHandle first = holder.acquire(read);
        // Each reader leaves only once the next is in or kept waiting, so the lock is never free by chance.
        FutureTask<?> readers = fork(() -> {
            LockHandle reading = first;
            while (!written.get()) {
                var next = holder.tryAcquire(read.waitTime(ofMillis(200)));
                reading.close();
                reading = next.orElseGet(() -> holder.acquire(read));
            }
            return reading;
        });

        try {
            assertThat(waiter.execute("a", LockHandle::isHeld)).isTrue();
        } finally {
            written.set(true);
        }
        readers.get();
    }

    @Test
    void millionNamesLeaveNothingBehind() {
        inParallel(4, thread -> {
            LockEngine client = thread % 2 == 0 ? holder : waiter;
            for (int round = 0; round < 250; round++) {
                String prefix = thread + ":" + round + ":";
                String contended = "hot:" + round;
                List<String> names = IntStream.range(0, 1001)
                        .mapToObj(i -> i == 0 ? contended : prefix + i)
                        .toList();
                client.acquire(LockRequest.of(names)).close();
            }
        });

        await().until(() -> holder.isIdle() && waiter.isIdle());
        assertThat(redis.commands().keys("*")).containsExactly("lock:~distlock:tokens");
        assertThat(redis.commands().pubsubChannels()).hasSize(2);
    }

    private void awaitWaiters(int count) {
        await().until(() -> RedisContract.waiters(redis.commands(), "a") == count);
    }
}
