package dev.distlock.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TestLocksTest {

    @AutoClose
    private final TestLocks locks = new TestLocks(Duration.ZERO);

    @Test
    void aLockHeldElsewhereIsBusyUntilItIsReleased() {
        try (var other = locks.holdElsewhere("a")) {
            assertThatExceptionOfType(LockBusyException.class)
                    .isThrownBy(() -> locks.acquire("a"))
                    .withMessageContaining("another process");
        }
        assertThat(locks.execute("a", LockHandle::isHeld)).isTrue();
    }

    @Test
    void aWaiterGetsTheLockWhenTheOtherProcessIsDone() {
        var other = locks.holdElsewhere("a");
        var waiter = locks.acquireAsync(LockRequest.of("a").waitTime(Duration.ofMinutes(1)));
        assertThat(waiter).isNotDone();

        other.close();

        waiter.join().close();
    }

    @Test
    void instancesDoNotShareLocks() {
        try (TestLocks others = new TestLocks();
                var held = others.holdElsewhere("a")) {
            assertThat(locks.execute("a", LockHandle::isHeld)).isTrue();
        }
    }

    @Test
    void aLossTakesEffectBeforeItReturns() {
        assertThatExceptionOfType(LockLostException.class)
                .isThrownBy(() -> locks.execute("a", lock -> {
                    locks.lose("a");

                    assertThat(lock.isHeld()).isFalse();
                    assertThat(Thread.currentThread().isInterrupted()).isTrue();
                    return locks.holdElsewhere("a");
                }));

        assertThat(Thread.interrupted()).isFalse();
        assertThat(locks.tryAcquire(LockRequest.of("a"))).isEmpty();
    }

    @Test
    void aLossReachesEveryReaderButNoOtherNameAndNoWaiter() {
        LockHandle first = locks.acquire(LockRequest.of("a").shared());
        LockHandle second = locks.acquire(LockRequest.of("a").shared().fair());
        var waiter = locks.acquireAsync(LockRequest.of("a").waitTime(Duration.ofMinutes(1)));
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        first.onLost(() -> told.complete(true));
        try (LockHandle bystander = locks.acquire("b")) {
            locks.lose("a");

            assertThat(List.of(first, second)).noneMatch(LockHandle::isHeld);
            assertThat(told).succeedsWithin(Duration.ofMinutes(1));
            assertThat(bystander.isHeld()).isTrue();
            waiter.join().close();
        }
    }

    @Test
    void aStepThatWouldDoNothingIsRefused() {
        assertThatIllegalStateException().isThrownBy(() -> locks.lose("a")).withMessageContaining("whole name");
        try (LockHandle held = locks.acquire("a")) {
            assertThatIllegalStateException().isThrownBy(() -> locks.holdElsewhere("a"));
        }
    }
}
