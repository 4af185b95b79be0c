package dev.distlock;

import dev.distlock.core.LockEngine;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * The auto-configured {@link LockRegistry}. Its locks are the same ones that {@link LockTemplate} and
 * {@link DistributedLock} take by those names, and {@code unlock()} throws {@link LockLostException} if one was lost.
 */
public class RedisLockRegistry implements LockRegistry {

    private final LockEngine engine;

    /** For the auto-configuration; applications inject the bean. */
    public RedisLockRegistry(LockEngine engine) {
        this.engine = engine;
    }

    @Override
    public Lock obtain(String name) {
        return engine.asLock(LockRequest.of(name));
    }

    @Override
    public ReadWriteLock obtainReadWrite(String name) {
        return new Sides(engine.asLock(LockRequest.of(name).shared()), obtain(name));
    }

    private record Sides(Lock readLock, Lock writeLock) implements ReadWriteLock {}
}
