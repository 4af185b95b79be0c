package dev.distlock.bench.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RedissonClient;

/** The one of Redisson's semaphores whose permits come back when a holder dies. It does not renew them. */
final class RedissonPermits implements Guard {

    private static final long LEASE_SECONDS = 30;

    private final RedissonClient redisson;
    private final int permits;
    private final Map<String, RPermitExpirableSemaphore> semaphores = new ConcurrentHashMap<>();

    RedissonPermits(RedissonClient redisson, int permits) {
        this.redisson = redisson;
        this.permits = permits;
    }

    @Override
    public void run(Claim claim, Runnable body) {
        RPermitExpirableSemaphore semaphore = semaphores.computeIfAbsent(claim.name(), this::create);
        String permit = acquire(semaphore);
        try {
            body.run();
        } finally {
            semaphore.release(permit);
        }
    }

    /** Once for a name, so that no cycle pays for this round trip. */
    private RPermitExpirableSemaphore create(String name) {
        RPermitExpirableSemaphore semaphore = redisson.getPermitExpirableSemaphore(name);
        semaphore.trySetPermits(permits);
        return semaphore;
    }

    private static String acquire(RPermitExpirableSemaphore semaphore) {
        try {
            return semaphore.acquire(LEASE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for a permit", e);
        }
    }
}
