package dev.distlock.bench.client;

import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RReadWriteLock;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson with its defaults. Locking with no lease time is what turns its renewal on. */
public final class RedissonPeer implements Client {

    private final RedissonClient redisson;
    private final Limits limits = new Limits(this::limiter);

    private RedissonPeer(Config config) {
        redisson = Redisson.create(config);
    }

    public static Client connect(Endpoint endpoint) {
        Config config = new Config();
        switch (endpoint.deployment()) {
            case STANDALONE -> config.useSingleServer().setAddress(endpoint.url());
            // In this mode it waits for the replica by default; as a single server it would not.
            case REPLICATED ->
                config.useMasterSlaveServers()
                        .setMasterAddress(endpoint.url())
                        .addSlaveAddress(endpoint.urls().get(1));
            case CLUSTER -> config.useClusterServers().setNodeAddresses(endpoint.urls());
            case REDLOCK -> {
                return new RedissonRedLockPeer(endpoint.urls());
            }
        }
        return new RedissonPeer(config);
    }

    @Override
    public Guard guard(Primitive primitive) {
        return switch (primitive) {
            case EXCLUSIVE -> Guard.of(claim -> redisson.getLock(claim.name()));
            case FAIR -> Guard.of(claim -> redisson.getFairLock(claim.name()));
            case READ_WRITE -> Guard.of(this::readOrWriteLock);
            case SEMAPHORE -> new RedissonPermits(redisson, primitive.permits);
            case MULTI -> Guard.of(this::multiLock);
            case LIMIT, LOW_LIMIT -> limits.guard(primitive);
        };
    }

    private BooleanSupplier limiter(String name, int limit) {
        RRateLimiter limiter = redisson.getRateLimiter(name);
        limiter.trySetRate(RateType.OVERALL, limit, Limits.PERIOD);
        return limiter::tryAcquire;
    }

    private Lock readOrWriteLock(Claim claim) {
        RReadWriteLock lock = redisson.getReadWriteLock(claim.name());
        return claim.reads() ? lock.readLock() : lock.writeLock();
    }

    /** Sorted, or else opposite transfers would block each other until one of them timed out. */
    private Lock multiLock(Claim claim) {
        return redisson.getMultiLock(
                claim.names().stream().sorted().map(redisson::getLock).toArray(RLock[]::new));
    }
}
