package dev.distlock.bench.client;

import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring Integration's registry with its defaults, and the scheduler that turns its renewal on. */
public final class SpringIntegrationPeer implements Client {

    private final RedisLockRegistry registry;

    private SpringIntegrationPeer(String url, RedisLockType type) {
        ThreadPoolTaskScheduler renewals = new ThreadPoolTaskScheduler();
        // Or else every released lock's renewal would stay queued, and slow it down.
        renewals.setRemoveOnCancelPolicy(true);
        // It renews as soon as it locks, and a quick unlock interrupts that. Do not time it logging each one.
        renewals.setErrorHandler(interrupted -> {});
        renewals.initialize();
        registry = new RedisLockRegistry(ConnectionFactories.to(url), "lock");
        registry.setRedisLockType(type);
        registry.setRenewalTaskScheduler(renewals);
    }

    public static Client spin(String url) {
        return new SpringIntegrationPeer(url, RedisLockType.SPIN_LOCK);
    }

    public static Client pubSub(String url) {
        return new SpringIntegrationPeer(url, RedisLockType.PUB_SUB_LOCK);
    }

    @Override
    public Guard guard(Primitive primitive) {
        return Guard.of(claim -> registry.obtain(claim.name()));
    }
}
