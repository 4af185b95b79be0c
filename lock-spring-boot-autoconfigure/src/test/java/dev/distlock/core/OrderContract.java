package dev.distlock.core;

import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.once;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** How fair locks, and calls with several names, are ordered on every store. */
public interface OrderContract extends Contract {

    @Test
    @EnabledIf("hasOneQueue")
    default void fairLockIsGrantedInArrivalOrderAcrossProcessesHoweverLongTheWait() {
        LockRequest fair = LockRequest.of(name()).fair().waitTime(ofSeconds(60));
        List<LockEngine> clients = List.of(client(), client());
        LockHandle held = clients.get(0).acquire(fair);
        List<Integer> order = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Void>> waiters = new ArrayList<>();
        for (int client : List.of(0, 0, 1, 0, 1, 1, 0, 1)) {
            int place = waiters.size();
            waiters.add(clients.get(client).acquireAsync(fair).thenAccept(lock -> {
                order.add(place);
                lock.close();
            }));
            awaitWaiters(name(), place + 1);
        }
        waiters.add(clients.get(0)
                .acquireAsync(fair.waitTime(LockStore.PLACE.plusMillis(500)))
                .handle((lock, busy) -> null));
        waiters.get(8).join();

        held.close();
        waiters.forEach(CompletableFuture::join);

        assertThat(order).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    default void severalNamesAreAllHeldEachWithItsToken() {
        LockEngine rival = client();
        try (LockHandle lock = client().acquire(LockRequest.of(List.of(name() + 2, name() + 1, name() + 2)))) {
            assertThat(lock.names()).containsExactly(name() + 1, name() + 2).noneMatch(name -> isFree(rival, name));
            assertThat(lock.fencingToken(name() + 1)).isNotEqualTo(lock.fencingToken(name() + 2));
            assertThatThrownBy(lock::fencingToken).isInstanceOf(IllegalStateException.class);
        }
        assertThat(isFree(rival, LockRequest.of(List.of(name() + 1, name() + 2))))
                .isTrue();
    }

    @Test
    default void oneBusyNameLeavesNoneHeldNotEvenForAMinimumHold() {
        List<String> names = IntStream.range(10, 40).mapToObj(i -> name() + i).toList();
        LockEngine rival = client();
        var unused = rival.acquire(name() + 28);
        LockRequest all = LockRequest.of(names).waitTime(ofMillis(100)).minHoldTime(ofSeconds(60));

        assertThatThrownBy(() -> client().acquire(all))
                .isInstanceOf(LockBusyException.class)
                .hasMessageContaining(name() + 28);
        assertThat(names).filteredOn(name -> !isFree(rival, name)).containsExactly(name() + 28);
    }

    @Test
    default void callersThatTakeTheSameNamesInAnyOrderNeverDeadlock() {
        List<LockEngine> clients = List.of(client(), client());
        int[] counts = new int[6];

        inParallel(8, thread -> {
            Random random = new Random(thread);
            List<Integer> all = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5));
            for (int i = 0; i < 50; i++) {
                Collections.shuffle(all, random);
                List<Integer> some = all.subList(0, 4);
                clients.get(thread % 2)
                        .execute(
                                LockRequest.of(
                                        some.stream().map(n -> name() + n).toList()),
                                lock -> {
                                    int[] seen = counts.clone();
                                    LockSupport.parkNanos(1000);
                                    some.forEach(n -> counts[n] = seen[n] + 1);
                                    return null;
                                });
            }
        });

        assertThat(IntStream.of(counts).sum()).isEqualTo(8 * 50 * 4);
    }

    @Test
    default void namesThatTheThreadIsInsideAreEnteredAgainBesideNewOnes() {
        LockEngine client = client();
        LockEngine rival = client();
        client.execute(name() + 2, outer -> {
            LockRequest mixed =
                    LockRequest.of(name() + 1).shared().and(LockRequest.of(List.of(name() + 2, name() + 3)));
            client.execute(mixed, inner -> {
                assertThat(isFree(rival, LockRequest.of(name() + 1).shared())).isTrue();
                return assertThat(inner.fencingToken(name() + 2)).isEqualTo(outer.fencingToken());
            });
            return assertThat(List.of(1, 2, 3))
                    .filteredOn(n -> !isFree(rival, name() + n))
                    .containsExactly(2);
        });
    }

    @Test
    default void callMayHaveTenThousandNames() {
        LockRequest all = LockRequest.of(
                IntStream.range(0, 10_000).mapToObj(i -> name() + i).toList());
        LockEngine rival = client();

        client().execute(all, lock -> assertThat(isFree(rival, name() + 9999)).isFalse());

        assertThat(isFree(rival, name() + 9999)).isTrue();
    }

    @Test
    @EnabledIf("hasOneQueue")
    default void longQueueOfCallsThatFailAsSoonAsTheyAreGrantedDrains() {
        LockEngine client = client();
        var unused = client.acquire(name() + 2);
        LockHandle first = client.acquire(LockRequest.of(name() + 1).fair());
        LockRequest doomed =
                LockRequest.of(name() + 1).fair().waitTime(ofSeconds(60)).and(once(name() + 2));
        var calls =
                Stream.generate(() -> client.acquireAsync(doomed)).limit(1000).toList();

        first.close();

        assertThat(calls)
                .allSatisfy(call -> assertThat(call)
                        .failsWithin(ofSeconds(30))
                        .withThrowableThat()
                        .withCauseInstanceOf(LockBusyException.class));
    }
}
