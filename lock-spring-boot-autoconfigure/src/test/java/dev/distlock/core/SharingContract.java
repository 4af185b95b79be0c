package dev.distlock.core;

import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.lossOf;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockException;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.RedisLockRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** What read-write locks and semaphores do on every store. */
public interface SharingContract extends Contract {

    @Test
    default void readersShareANameThatAWriterHasAlone() {
        LockRequest read = LockRequest.of(name()).shared();
        LockEngine rival = client();
        LockHandle first = client().acquire(read);
        LockHandle second = client().acquire(read);

        assertThat(second.fencingToken()).isGreaterThan(first.fencingToken());
        first.close();
        assertThat(isFree(rival, name())).isFalse();
        second.close();
        client().execute(name(), writer -> assertThat(isFree(rival, read)).isFalse());
    }

    @Test
    default void waitingWriterGoesBeforeLaterReaders() {
        LockRequest read = LockRequest.of(name()).shared();
        LockEngine readers = client();
        LockHandle early = readers.acquire(read);
        CompletableFuture<LockHandle> writer = client().acquireAsync(LockRequest.of(name()));
        awaitWaiters(name(), 1);
        List<CompletableFuture<LockHandle>> late = List.of(readers.acquireAsync(read), readers.acquireAsync(read));
        awaitWaiters(name(), 3);

        early.close();
        try (LockHandle written = writer.join()) {
            assertThat(late).noneMatch(CompletableFuture::isDone);
            assertThat(written.isHeld()).isTrue();
        }
        assertThat(late.stream().map(CompletableFuture::join).toList()).allMatch(LockHandle::isHeld);
    }

    @Test
    default void readersAndWritersUnderLoadNeverMeet() {
        List<LockEngine> clients = List.of(client(), client());
        AtomicInteger inside = new AtomicInteger();

        inParallel(12, thread -> {
            boolean writes = thread < 3;
            LockRequest request =
                    writes ? LockRequest.of(name()) : LockRequest.of(name()).shared();
            for (int i = 0; i < 100; i++) {
                clients.get(thread % 2).execute(request, lock -> {
                    int others = inside.getAndAdd(writes ? 100 : 1);
                    LockSupport.parkNanos(50_000);
                    inside.addAndGet(writes ? -100 : -1);
                    return assertThat(others).isLessThan(writes ? 1 : 100);
                });
            }
        });
    }

    @Test
    @SuppressWarnings("LockNotBeforeTry")
    default void writerMayTakeTheReadSideButAReaderNotTheWriteSide() {
        ReadWriteLock lock = new RedisLockRegistry(client()::asLock).obtainReadWrite(name());
        lock.writeLock().lock();
        assertThat(lock.readLock().tryLock()).isTrue();
        lock.writeLock().unlock();
        assertThatThrownBy(lock.writeLock()::unlock).isInstanceOf(IllegalMonitorStateException.class);
        assertThat(isFree(client(), name())).isFalse();
        lock.readLock().unlock();

        lock.readLock().lock();
        assertThatThrownBy(lock.writeLock()::lock)
                .isExactlyInstanceOf(LockException.class)
                .hasMessageContaining("for reading");
        lock.readLock().unlock();
        assertThat(isFree(client(), name())).isTrue();
    }

    @Test
    @EnabledIf("hasOneQueue")
    default void semaphoreAdmitsItsPermitsAndNoMore() {
        LockRequest permit = LockRequest.of(name()).permits(3);
        List<LockEngine> clients = List.of(client(), client());
        AtomicInteger inside = new AtomicInteger();

        inParallel(
                12,
                thread -> IntStream.range(0, 100)
                        .forEach(i -> clients.get(thread % 2).execute(permit, lock -> {
                            int holders = inside.incrementAndGet();
                            LockSupport.parkNanos(200_000);
                            inside.decrementAndGet();
                            return assertThat(holders).isLessThanOrEqualTo(3);
                        })));

        assertThat(Stream.generate(() ->
                                clients.get(0).tryAcquire(permit.waitTime(ZERO)).isPresent())
                        .limit(4))
                .containsExactly(true, true, true, false);
    }

    @Test
    @EnabledIf("hasOneQueue")
    default void permitOfADeadHolderComesBackWhileOthersKeepTheirs() {
        LockRequest permit = LockRequest.of(name()).permits(2).leaseTime(ofSeconds(1));
        LockHandle alive = client().acquire(permit);
        LockEngine dying = client();
        var unused = dying.acquire(permit);
        dying.close();

        try (LockHandle successor = client().acquire(permit)) {
            assertThat(List.of(alive, successor)).allMatch(LockHandle::isHeld);
            assertThat(isFree(client(), permit)).isFalse();
        }
    }

    @Test
    @EnabledIf("hasOneQueue")
    default void callersThatDisagreeOnPermitsGetAnErrorWithBothNumbers() {
        LockEngine client = client();
        client.execute(LockRequest.of(name()).permits(3), lock -> {
            for (LockEngine other : List.of(client, client())) {
                assertThatThrownBy(() -> other.acquire(LockRequest.of(name()).permits(5)))
                        .isExactlyInstanceOf(LockException.class)
                        .hasMessageContainingAll("permits = 3", "permits = 5");
            }
            return assertThatThrownBy(() -> client().acquire(name())).hasMessageContaining("permits = 1");
        });
    }

    @Test
    default void everyKindRenewsItselfAndTellsOfItsLoss() {
        LockEngine client = client();
        List<LockHandle> locks = Stream.of(
                        LockRequest.of(name() + "-f").fair(),
                        LockRequest.of(name() + "s").shared(),
                        LockRequest.of(name() + "-p").permits(2),
                        LockRequest.of(name() + "m").minHoldTime(ofMillis(100)).maxHoldTime(ofSeconds(60)),
                        LockRequest.of(List.of(name() + "1", name() + "2")))
                .filter(request -> hasOneQueue() || !request.getNames().get(0).matches(".*-[fp]"))
                .map(request -> client.acquire(request.leaseTime(ofSeconds(1))))
                .toList();

        assertThat(client().tryAcquire(LockRequest.of(name() + "m").waitTime(ofSeconds(2))))
                .isEmpty();
        assertThat(locks).allMatch(LockHandle::isHeld);

        locks.forEach(lock -> forget(lock.names().get(lock.names().size() - 1)));
        assertThat(locks).allSatisfy(lock -> assertThat(lossOf(lock)).succeedsWithin(ofSeconds(5)));
    }
}
