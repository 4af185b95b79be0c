package dev.distlock.core;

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
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What minimum and maximum holds do on every store. */
public interface BoundedHoldContract extends Contract {

    @Test
    default void holderLosesTheLockAtItsMaximumAndBeforeAnotherHasIt() {
        LockEngine client = client();
        LockEngine rival = client();
        long start = System.nanoTime();
        LockHandle lock =
                client.acquire(LockRequest.of(name()).leaseTime(ofSeconds(1)).maxHoldTime(ofMillis(1500)));
        CompletableFuture<Long> told = lossOf(lock);

        rival.execute(name(), successor -> assertThat(lock.isHeld()).isFalse());

        assertThat(Duration.ofNanos(told.join() - start)).isGreaterThanOrEqualTo(ofMillis(1500));
        assertThatThrownBy(lock::close).isInstanceOf(LockLostException.class).hasMessageContaining("maxHoldTime");
    }

    @Test
    default void maximumBelowTheLeaseFreesTheLockOfADeadHolderSooner() {
        LockEngine rival = client();
        LockEngine dying = client();
        var unused = dying.acquire(LockRequest.of(name()).maxHoldTime(ofMillis(500)));
        dying.close();

        assertThat(rival.tryAcquire(LockRequest.of(name()).waitTime(ofSeconds(5))))
                .isPresent();
    }

    @Test
    default void minimumHoldBindsItsOwnJvmAndDoesNotKeepTheCaller() {
        LockEngine client = client();
        LockRequest request = LockRequest.of(name()).minHoldTime(ofSeconds(2));
        long start = System.nanoTime();
        LockHandle first = client.acquire(request);
        CompletableFuture<LockHandle> next = client.acquireAsync(request);
        first.close();
        assertThat(since(start)).isLessThan(ofSeconds(2));

        next.join();
        assertThat(since(start)).isBetween(ofMillis(1990), ofSeconds(5));
    }

    @Test
    default void minimumHoldOutlivesAShutdownAndAHolderThatNeverReleases() {
        LockEngine rival = client();
        LockEngine leaving = client();
        LockRequest request =
                LockRequest.of(name() + 1).leaseTime(ofMillis(500)).minHoldTime(ofSeconds(60));
        leaving.acquire(request).close();
        var unused = leaving.acquire(
                LockRequest.of(name() + 2).leaseTime(ofMillis(500)).minHoldTime(ofSeconds(60)));
        leaving.close();

        assertThat(rival.tryAcquire(LockRequest.of(name() + 2).waitTime(ofMillis(1500))))
                .isEmpty();
        assertThat(isFree(rival, name() + 1)).isFalse();
    }

    @Test
    default void minimumHoldOfAWaiterOutlivesItToo() {
        LockHandle held = client().acquire(name());
        LockEngine leaving = client();
        CompletableFuture<LockHandle> waiting =
                leaving.acquireAsync(LockRequest.of(name()).minHoldTime(ofSeconds(60)));
        awaitWaiters(name(), 1);
        LockEngine rival = client();
        held.close();
        waiting.thenRun(leaving::close).join();

        assertThat(rival.tryAcquire(LockRequest.of(name()).waitTime(LockStore.PLACE.plusMillis(500))))
                .isEmpty();
    }

    @Test
    default void boundedHoldsCountFromWhenTheCallHasAllItsNames() {
        LockEngine rival = client();
        rival.acquire(LockRequest.of(name() + 2).minHoldTime(ofSeconds(2))).close();
        LockRequest both = LockRequest.of(name() + 1)
                .minHoldTime(ofMillis(1500))
                .maxHoldTime(ofMillis(1500))
                .and(LockRequest.of(name() + 2));

        client().execute(both, lock -> assertThat(lock.isHeld()).isTrue());

        assertThat(isFree(rival, name() + 1)).isFalse();
    }

    @Test
    default void minimumHoldOfACallThatReentersIsKept() {
        LockEngine client = client();

        client.execute(
                name(), outer -> client.execute(LockRequest.of(name()).minHoldTime(ofSeconds(60)), LockHandle::isHeld));

        assertThat(isFree(client, name())).isFalse();
    }
}
