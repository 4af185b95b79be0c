package dev.distlock.core;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.isFree;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockRegistry;
import dev.distlock.LockRequest;
import dev.distlock.RedisLockRegistry;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** What the JDK's interfaces do on every store. */
@SuppressWarnings("LockNotBeforeTry")
public interface JdkLockContract extends Contract {

    @Test
    default void jdkLockCountsItsHoldsAcrossObjects() {
        LockRegistry registry = new RedisLockRegistry(client()::asLock);
        LockEngine rival = client();
        registry.obtain(name()).lock();
        assertThat(registry.obtain(name()).tryLock()).isTrue();

        registry.obtain(name()).unlock();
        assertThat(isFree(rival, name())).isFalse();
        registry.obtain(name()).unlock();
        assertThat(isFree(rival, name())).isTrue();
        assertThatThrownBy(registry.obtain(name())::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    default void jdkLockBelongsToItsThread() throws Exception {
        Lock lock = new RedisLockRegistry(client()::asLock).obtain(name());
        lock.lock();

        assertThat(fork(() -> lock.tryLock() || lock.tryLock(20, MILLISECONDS)).get())
                .isFalse();
        fork(() -> assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class))
                .get();
        lock.unlock();
    }

    @Test
    default void jdkLocksMayBeLeftInAnyOrder() {
        LockRegistry registry = new RedisLockRegistry(client()::asLock);
        Lock first = registry.obtain(name() + 1);
        Lock second = registry.obtain(name() + 2);
        first.lock();
        second.lock();

        first.unlock();
        assertThat(LockHandle.current().names()).containsExactly(name() + 2);
        second.unlock();
        assertThatThrownBy(LockHandle::current).isInstanceOf(IllegalStateException.class);
    }

    @Test
    default void lockWaitsThroughAnInterruptAndLockInterruptiblyDoesNot() throws Exception {
        Lock lock = new RedisLockRegistry(client()::asLock).obtain(name());
        LockHandle held = client().acquire(name());
        FutureTask<Boolean> flagKept = fork(() -> {
            Thread.currentThread().interrupt();
            assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
            Thread.currentThread().interrupt();
            lock.lock();
            lock.unlock();
            return Thread.interrupted();
        });
        awaitWaiters(name(), 1);
        held.close();

        assertThat(flagKept.get()).isTrue();
    }

    @Test
    default void renewalStopsWhenTheOwningThreadDies() throws Exception {
        LockEngine client = client();
        Lock lock = client.asLock(LockRequest.of(name()).leaseTime(Duration.ofSeconds(1)));
        assertThat(fork(lock::tryLock).get()).isTrue();

        client().acquire(name()).close();
        await().until(client::isIdle);
    }
}
