package dev.distlock.bench.client;

import com.baomidou.lock.LockInfo;
import com.baomidou.lock.LockTemplate;
import com.baomidou.lock.executor.RedisTemplateLockExecutor;
import com.baomidou.lock.spring.boot.autoconfigure.Lock4jProperties;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * lock4j on {@code RedisTemplate}, with renewal on. Each lock starts a timer thread, which lives until it has fired
 * and been collected, released or not. With the default lease and heap those would exhaust the machine's threads, so
 * it gets a short lease and a small young generation.
 */
public final class Lock4jPeer implements Client {

    public static final Duration RENEWAL_PERIOD = Duration.ofSeconds(1);
    public static final List<String> JVM_OPTIONS = List.of("-Xmn32m");

    private static final long RENEWED = -1;
    private static final long WAIT_MILLIS = 60_000;

    private final LockTemplate locks = new LockTemplate();

    public Lock4jPeer(String url) {
        Lock4jProperties properties = new Lock4jProperties();
        properties.setExpire(RENEWAL_PERIOD.multipliedBy(3).toMillis());
        StringRedisTemplate redis = new StringRedisTemplate(ConnectionFactories.to(url));
        locks.setProperties(properties);
        locks.setExecutors(List.of(new RedisTemplateLockExecutor(redis, properties)));
        try {
            locks.afterPropertiesSet();
        } catch (Exception e) {
            throw new IllegalStateException("lock4j refused its settings", e);
        }
    }

    @Override
    public Guard guard(Primitive primitive) {
        return this::runLocked;
    }

    private void runLocked(Claim claim, Runnable body) {
        // Keys of its own, as its timers go on reading them after the release.
        LockInfo lock = Objects.requireNonNull(
                locks.lock("lock4j:" + claim.name(), RENEWED, WAIT_MILLIS), "lock4j gave up waiting");
        try {
            body.run();
        } finally {
            locks.releaseLock(lock);
        }
    }
}
