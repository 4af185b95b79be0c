package dev.distlock.migration;

import com.baomidou.lock.annotation.Lock4j;
import dev.distlock.DistributedLock;
import dev.distlock.LockTemplate;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** A Boot application with our starter and lock4j's, and a Redisson client, on connections of its own. */
record Instance(ConfigurableApplicationContext context, RedissonClient redisson) implements AutoCloseable {

    /** The lease that the peers renew when they are given none. */
    static final Duration RENEWED_LEASE = Duration.ofSeconds(2);

    static Instance start(RedisServer redis, String... properties) {
        Config config = new Config();
        config.setNettyThreads(2)
                .setLockWatchdogTimeout(RENEWED_LEASE.toMillis())
                .useSingleServer()
                .setAddress(redis.url())
                .setConnectionMinimumIdleSize(1);
        return new Instance(
                new SpringApplicationBuilder(Application.class)
                        .bannerMode(Banner.Mode.OFF)
                        .properties(
                                "spring.data.redis.url=" + redis.url(),
                                "distributed-lock.restart-grace=0s",
                                "lock4j.expire=" + RENEWED_LEASE.toMillis(),
                                "lock4j.acquire-timeout=10000",
                                "lock4j.retry-interval=2")
                        .properties(properties)
                        .run(),
                Redisson.create(config));
    }

    LockTemplate locks() {
        return context.getBean(LockTemplate.class);
    }

    com.baomidou.lock.LockTemplate lock4j() {
        return context.getBean(com.baomidou.lock.LockTemplate.class);
    }

    Stock stock() {
        return context.getBean(Stock.class);
    }

    @Override
    public void close() {
        redisson.shutdown();
        context.close();
    }

    @EnableAutoConfiguration
    @Import(Stock.class)
    static class Application {}

    /** One method as each release has it, on the way from lock4j. */
    static class Stock {

        @Lock4j(name = "stock", keys = "#sku", expire = 30_000)
        public Object underOld(String sku, Callable<?> work) throws Exception {
            return work.call();
        }

        @Lock4j(name = "stock", keys = "#sku", expire = 30_000)
        @DistributedLock(name = "stock", key = "#sku")
        public Object underBoth(String sku, Callable<?> work) throws Exception {
            return work.call();
        }

        @DistributedLock(name = "stock", key = "#sku")
        public Object underNew(String sku, Callable<?> work) throws Exception {
            return work.call();
        }
    }
}
