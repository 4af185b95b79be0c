package dev.distlock;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Function;

/**
 * The auto-configured {@link LockRegistry}. Its locks are the same ones that {@link LockTemplate} and
 * {@link DistributedLock} take by those names, and {@code unlock()} throws {@link LockLostException} if one was lost.
 */
public class RedisLockRegistry implements LockRegistry {

    private final Function<LockRequest, Lock> locks;

    /** For the auto-configuration; applications inject the bean. */
    public RedisLockRegistry(Function<LockRequest, Lock> locks) {
        this.locks = locks;
    }

    @Override
    public Lock obtain(String name) {
        return locks.apply(LockRequest.of(name));
    }

    @Override
    public ReadWriteLock obtainReadWrite(String name) {
        return new Sides(locks.apply(LockRequest.of(name).shared()), obtain(name));
    }

    private record Sides(Lock readLock, Lock writeLock) implements ReadWriteLock {}
}
