package dev.distlock.core;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.once;
import static dev.distlock.core.Fleet.since;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockInterruptedException;
import dev.distlock.LockRequest;
import dev.distlock.LockUnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What the exclusive lock does on every store. */
public interface ExclusiveContract extends Contract {

    @Test
    default void contendersNeverOverlapAndTheirTokensRise() {
        List<LockEngine> clients = List.of(client(), client(), client());
        List<Long> tokens = new ArrayList<>();

        inParallel(12, thread -> {
            for (int i = 0; i < 200; i++) {
                clients.get(thread % 3).execute(name(), lock -> {
                    int seen = tokens.size();
                    LockSupport.parkNanos(1000);
                    tokens.add(lock.fencingToken());
                    return assertThat(tokens).hasSize(seen + 1);
                });
            }
        });

        assertThat(tokens).hasSize(2400).isSorted().doesNotHaveDuplicates().allMatch(token -> token < 1L << 53);
    }

    @Test
    default void busyErrorComesAfterTheWaitTimeAndNamesTheHolder() {
        LockEngine rival = client();
        try (LockHandle held = client().acquire(name())) {
            long start = System.nanoTime();

            assertThatThrownBy(() -> rival.acquire(LockRequest.of(name()).waitTime(ofMillis(300))))
                    .isInstanceOf(LockBusyException.class)
                    .hasMessageContainingAll(
                            name(), "pid " + ProcessHandle.current().pid(), "300ms", "waitTime");
            assertThat(since(start)).isBetween(ofMillis(300), ofMillis(2300));
            assertThat(held.isHeld()).isTrue();
        }
    }

    @Test
    default void releaseIsDoneWhenItReturns() {
        List<LockEngine> clients = List.of(client(), client());
        for (int i = 0; i < 100; i++) {
            assertThat(isFree(clients.get(i % 2), name())).isTrue();
        }
    }

    @Test
    default void nobodyGetsInWhileTheBodyRunsForManyLeases() {
        LockEngine rival = client();
        client().execute(LockRequest.of(name()).leaseTime(ofSeconds(1)), lock -> {
            assertThat(rival.tryAcquire(LockRequest.of(name()).waitTime(ofMillis(3500))))
                    .isEmpty();
            return assertThat(lock.isHeld()).isTrue();
        });
    }

    @Test
    default void grantToAWaiterIsRenewedToTheFullLease() {
        LockHandle first = client().acquire(name());
        CompletableFuture<LockHandle> waiting = client().acquireAsync(LockRequest.of(name()));
        awaitWaiters(name(), 1);
        first.close();

        try (LockHandle second = waiting.join()) {
            assertThat(client().tryAcquire(LockRequest.of(name()).waitTime(ofMillis(2500))))
                    .isEmpty();
            assertThat(second.isHeld()).isTrue();
        }
    }

    @Test
    default void sameThreadReentersWithTheSameTokenAndOtherThreadsDoNot() throws Exception {
        LockEngine client = client();
        client.execute(name(), outer -> {
            long inner =
                    client.execute(once(name()), lock -> LockHandle.current().fencingToken());

            assertThat(inner).isEqualTo(outer.fencingToken());
            assertThat(LockHandle.current()).isSameAs(outer);
            return assertThat(fork(() -> isFree(client, name())).get()).isFalse();
        });

        assertThatThrownBy(LockHandle::current).isInstanceOf(IllegalStateException.class);
        assertThat(isFree(client(), name())).isTrue();
    }

    @Test
    default void bareHandleGivesNoReentryAndClosesFromAnyThread() throws Exception {
        LockEngine client = client();
        LockHandle lock = client.acquire(name());

        assertThatThrownBy(() -> client.acquire(once(name())))
                .isInstanceOf(LockBusyException.class)
                .hasMessageContaining("no re-entry");

        CompletableFuture.runAsync(lock::close).get();
        lock.close();
        assertThat(lock.isHeld()).isFalse();
        assertThat(isFree(client, name())).isTrue();
    }

    @Test
    default void bodysExceptionReachesTheCallerAndFreesTheLock() {
        IOException own = new IOException();

        assertThatThrownBy(() -> client().execute(name(), lock -> {
                    throw own;
                }))
                .isSameAs(own);
        assertThat(isFree(client(), name())).isTrue();
    }

    @Test
    default void anyTextIsAName() {
        LockEngine holder = client();
        LockEngine rival = client();
        for (String text :
                List.of("{}", "}{a}", "*", " a b ", "a\r\nb", "#{1+1}", "%d", "订单🔒", "\0", "é".repeat(2000))) {
            try (LockHandle lock = holder.acquire(text + name())) {
                assertThat(lock.names()).containsExactly(text + name());
                assertThat(isFree(rival, text + name())).isFalse();
                assertThat(isFree(rival, name())).isTrue();
            }
        }
    }

    @Test
    default void waiterThatGivesUpJustAsItIsGrantedOrphansNothing() throws Exception {
        LockEngine holder = client();
        LockEngine waiter = client();
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            LockHandle held = holder.acquire(name());
            LockEngine client = i % 2 == 0 ? waiter : holder;
            LockRequest request = LockRequest.of(name());
            Runnable giveUp;
            if (i % 3 == 0) {
                CompletableFuture<LockHandle> wait = client.acquireAsync(request);
                giveUp = () -> {
                    wait.cancel(true);
                    wait.thenAccept(LockHandle::close);
                };
            } else if (i % 3 == 1) {
                FutureTask<?> wait = fork(() -> isFree(client, name()) || client.execute(request, lock -> true));
                giveUp = () -> wait.cancel(true);
            } else {
                client.acquireAsync(request.waitTime(ofMillis(1))).thenAccept(LockHandle::close);
                LockSupport.parkNanos(random.nextInt(15_000_000));
                giveUp = () -> {};
            }
            LockSupport.parkNanos(random.nextInt(1_000_000));
            CompletableFuture<Void> released =
                    CompletableFuture.runAsync(held::close, task -> new Thread(task).start());
            LockSupport.parkNanos(random.nextInt(300_000));
            giveUp.run();
            released.get();
        }

        // An orphan would keep the lock for its lease, which is three times this wait.
        client().acquire(name()).close();
        await().until(() -> holder.isIdle() && waiter.isIdle());
    }

    @Test
    default void interruptedThreadIsRefusedAndKeepsItsFlag() {
        LockEngine client = client();
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> client.acquire(name())).isInstanceOf(LockInterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    default void interruptedThreadStillReleasesAndKeepsItsFlag() {
        LockEngine rival = client();
        client().execute(name(), lock -> {
            Thread.currentThread().interrupt();
            return null;
        });

        assertThat(Thread.interrupted()).isTrue();
        assertThat(isFree(rival, name())).isTrue();
    }

    @Test
    default void shutdownFailsWaitersAtOnceAndLetsRunningWorkFinishUnderItsLock() throws Exception {
        LockEngine closing = client();
        LockEngine rival = client();
        FutureTask<?> closed = closing.execute(name(), lock -> {
            CompletableFuture<LockHandle> waiting = fork(() ->
                            closing.acquireAsync(LockRequest.of(name()).waitTime(ofSeconds(100))))
                    .get();
            FutureTask<?> close = fork(() -> {
                closing.close();
                return true;
            });

            assertThatThrownBy(waiting::join).hasCauseInstanceOf(LockUnavailableException.class);
            assertThat(rival.tryAcquire(LockRequest.of(name()).waitTime(ofMillis(300))))
                    .isEmpty();
            assertThat(lock.isHeld()).isTrue();
            return close;
        });

        closed.get();
        assertThat(isFree(rival, name())).isTrue();
    }

    @Test
    default void waitThatAShutdownCutsShortIsUnavailableAndNotBusy() {
        LockEngine stopping = client();
        try (LockHandle taken = client().acquire(name())) {
            stopping.stopWaiting();

            assertThatThrownBy(() -> stopping.acquire(LockRequest.of(name()).waitTime(ofSeconds(100))))
                    .isInstanceOf(LockUnavailableException.class);
            assertThat(isFree(stopping, name())).isFalse();
        }
    }

    @Test
    default void handleThatOutlivesShutdownIsToldAndItsLockIsNotGivenAway() {
        LockEngine closing = client();
        LockEngine rival = client();
        LockHandle lock = closing.acquire(name());
        CompletableFuture<Long> lost = Fleet.lossOf(lock);

        closing.close();

        lost.join();
        assertThat(isFree(rival, name())).isFalse();
        assertThatThrownBy(() -> closing.acquire(name() + "2")).isInstanceOf(LockUnavailableException.class);
    }

    @Test
    default void callsThatRaceWithAShutdownAllEndAndOrphanNothing() throws Exception {
        LockEngine rival = client();
        for (int round = 0; round < 5; round++) {
            LockEngine closing = client();
            CountDownLatch running = new CountDownLatch(200);
            FutureTask<?> callers = fork(() -> {
                inParallel(
                        8,
                        thread -> assertThatThrownBy(() -> {
                                    while (true) {
                                        closing.execute(name() + thread / 2, LockHandle::isHeld);
                                        running.countDown();
                                    }
                                })
                                .isInstanceOf(LockUnavailableException.class));
                return true;
            });
            running.await();

            closing.close();

            assertThat(callers).succeedsWithin(ofSeconds(10));
            assertThat(List.of(0, 1, 2, 3)).allMatch(n -> isFree(rival, name() + n));
        }
    }
}
