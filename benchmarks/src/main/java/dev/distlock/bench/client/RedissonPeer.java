package dev.distlock.bench.client;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.redisson.Redisson;
import org.redisson.api.RBucket;
import org.redisson.api.RLock;
import org.redisson.api.RLockReactive;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RReadWriteLock;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.RedissonReactiveClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import reactor.core.publisher.Mono;

/** Redisson with its defaults. Locking with no lease time is what turns its renewal on. */
public final class RedissonPeer implements Client {

    private final RedissonClient redisson;
    private final Limits limits = new Limits((name, limit) -> limiter(name, limit)::tryAcquire);
    private final AsyncGuard asyncLimits = Limits.async(name -> limiter(name, Limits.HIGH)::tryAcquireAsync);
    private final Map<String, RRateLimiter> annotatedLimiters = new ConcurrentHashMap<>();
    private final IdempotentCalls idempotent = new IdempotentCalls(this::once);
    private final RedissonReactiveClient reactive;

    /** Redisson tells holders apart by a thread id, so each call that has no thread needs one of its own. */
    private final AtomicLong owners = new AtomicLong();

    private RedissonPeer(Config config) {
        redisson = Redisson.create(config);
        reactive = redisson.reactive();
    }

    public static Client connect(Endpoint endpoint) {
        Config config = new Config();
        switch (endpoint.deployment()) {
            case STANDALONE, EVICTING -> config.useSingleServer().setAddress(endpoint.url());
            // In this mode it waits for the replica by default; as a single server it would not.
            case REPLICATED ->
                config.useMasterSlaveServers()
                        .setMasterAddress(endpoint.url())
                        .addSlaveAddress(endpoint.urls().get(1));
            case CLUSTER, CLUSTER_OF_ONE -> config.useClusterServers().setNodeAddresses(endpoint.urls());
            case REDLOCK -> {
                return new RedissonRedLockPeer(endpoint.urls());
            }
        }
        return new RedissonPeer(config);
    }

    @Override
    public Guard guard(Primitive primitive) {
        return switch (primitive) {
            case EXCLUSIVE, JDK_LOCK -> Guard.of(claim -> redisson.getLock(claim.name()));
            case FAIR -> Guard.of(claim -> redisson.getFairLock(claim.name()));
            case READ_WRITE -> Guard.of(this::readOrWriteLock);
            case SEMAPHORE -> new RedissonPermits(redisson, primitive.permits);
            case MULTI -> Guard.of(this::multiLock);
            case LIMIT, LOW_LIMIT -> limits.guard(primitive);
            case ANNOTATED -> SpelAspect.guard(this::lock);
            case ASYNC -> (AsyncGuard) this::lockAsync;
            case REACTIVE -> (AsyncGuard) this::lockReactively;
            case ANNOTATED_LIMIT -> SpelAspect.guard(this::admit);
            case ASYNC_LIMIT -> asyncLimits;
            case FIRST_CALL -> idempotent::first;
            case DUPLICATE_CALL -> idempotent::duplicate;
        };
    }

    private Runnable lock(String name) {
        RLock lock = redisson.getLock(name);
        lock.lock();
        return lock::unlock;
    }

    private CompletionStage<?> lockAsync(Claim claim, Runnable body) {
        RLock lock = redisson.getLock(claim.name());
        long owner = owners.incrementAndGet();
        return lock.lockAsync(owner).thenRun(body).thenCompose(done -> lock.unlockAsync(owner));
    }

    private CompletionStage<?> lockReactively(Claim claim, Runnable body) {
        RLockReactive lock = reactive.getLock(claim.name());
        long owner = owners.incrementAndGet();
        return Mono.usingWhen(
                        lock.lock(owner).thenReturn(lock), held -> Mono.fromRunnable(body), held -> held.unlock(owner))
                .toFuture();
    }

    private Runnable admit(String name) {
        RRateLimiter limiter = annotatedLimiters.computeIfAbsent(name, unused -> limiter(name, Limits.HIGH));
        Limits.requireAllowed(limiter.tryAcquire(), name);
        return () -> {};
    }

    /** A duplicate costs one read. A first call reads again under the lock, since another may just have finished. */
    private String once(String key, Supplier<String> work) {
        RBucket<String> stored = redisson.getBucket("result:" + key, StringCodec.INSTANCE);
        String result = stored.get();
        if (result != null) {
            return result;
        }
        Runnable unlock = lock(key);
        try {
            result = stored.get();
            if (result == null) {
                result = work.get();
                stored.set(result, Duration.ofHours(24));
            }
            return result;
        } finally {
            unlock.run();
        }
    }

    private RRateLimiter limiter(String name, int limit) {
        RRateLimiter limiter = redisson.getRateLimiter(name);
        limiter.trySetRate(RateType.OVERALL, limit, Limits.PERIOD);
        return limiter;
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
