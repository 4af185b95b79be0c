package dev.distlock;

import dev.distlock.cache.LockingCache;
import java.time.Duration;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/**
 * Makes {@code @Cacheable(sync = true)} load a missing value once across every application that shares the cache.
 *
 * <p>A call looks in the cache, takes the lock {@code cache:<cache>:<key>}, looks again, and only then loads. A hit
 * takes no lock. Everything else is the wrapped cache's own behaviour.
 */
public final class LockingCacheManager implements CacheManager, InitializingBean {

    private final CacheManager caches;
    private final LockTemplate locks;
    private final Duration waitTime;

    /** A miss waits up to five minutes for another's load, whatever {@code distributed-lock.wait-time} says. */
    public LockingCacheManager(CacheManager caches, LockTemplate locks) {
        this(caches, locks, Duration.ofMinutes(5));
    }

    /** A miss waits this long for another's load, and then throws {@link LockBusyException}. */
    public LockingCacheManager(CacheManager caches, LockTemplate locks, Duration waitTime) {
        var unused = LockRequest.of("trial").waitTime(waitTime);
        this.caches = caches;
        this.locks = locks;
        this.waitTime = waitTime;
    }

    /** A wrapped manager that is no bean itself would otherwise never load its caches, and lose their TTLs. */
    @Override
    public void afterPropertiesSet() throws Exception {
        if (caches instanceof InitializingBean bean && caches.getCacheNames().isEmpty()) {
            bean.afterPropertiesSet();
        }
    }

    @Override
    public @Nullable Cache getCache(String name) {
        Cache cache = caches.getCache(name);
        return cache == null ? null : new LockingCache(cache, locks, waitTime);
    }

    @Override
    public Collection<String> getCacheNames() {
        return caches.getCacheNames();
    }
}
