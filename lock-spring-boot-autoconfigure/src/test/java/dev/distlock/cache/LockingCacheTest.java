package dev.distlock.cache;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.LockingCacheManager;
import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.test.TestLocks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class LockingCacheTest {

    private static final ConfigurableApplicationContext FIRST = start();
    private static final ConfigurableApplicationContext SECOND = start();
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private final Prices here = FIRST.getBean(Prices.class);
    private final Prices there = SECOND.getBean(Prices.class);
    private final Cache cache = FIRST.getBean(CacheManager.class).getCache("prices");
    private final AtomicInteger loads = new AtomicInteger();
    private final TransactionTemplate transactions =
            new TransactionTemplate(new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));

    private static ConfigurableApplicationContext start() {
        return TestApplication.launcher(Shop.class, Prices.class)
                .properties(
                        "distributed-lock.wait-time=0s",
                        "distributed-lock.lease-time=3s",
                        "distributed-lock.interrupt-on-loss=false")
                .run();
    }

    @AfterAll
    static void stop() {
        THREADS.shutdownNow();
        FIRST.close();
        SECOND.close();
    }

    @Test
    void manyMissesAcrossTheFleetWaitOutOneSlowLoad() {
        assertThat(stampede(prices -> prices.of("slow", () -> slowLoad().join())))
                .containsOnly("load 1");
        assertThat(loads).hasValue(1);
    }

    @Test
    void manyAsynchronousMissesMakeOneLoad() {
        assertThat(stampede(prices -> prices.later("async", this::slowLoad).join()))
                .containsOnly("load 1");
        assertThat(loads).hasValue(1);
    }

    @Test
    void aHitTakesNoLockEvenIfItIsNull() throws Exception {
        here.of("none", () -> null);
        LockTemplate locks = mock(LockTemplate.class);
        Cache watched = new LockingCache(cache, locks, Duration.ZERO);
        assertThat(watched.get("none", () -> "loaded")).isNull();
        assertThat(watched.retrieve("none", () -> completedFuture("loaded")).join())
                .isNull();
        verifyNoInteractions(locks);
    }

    @Test
    void theLoadersExceptionReachesTheCallerAndTheNextCallLoads() throws Exception {
        Callable<String> failing = () -> {
            throw new IOException();
        };
        assertThatIOException().isThrownBy(() -> here.of("broken", failing));
        assertThatExceptionOfType(Cache.ValueRetrievalException.class).isThrownBy(() -> cache.get("broken", failing));
        assertThat(there.of("broken", () -> "mended")).isEqualTo("mended");
    }

    @Test
    void anAsynchronousLoaderThatThrowsLeavesNoLock() {
        assertThat(cache.retrieve("thrown", () -> {
                    throw new ArithmeticException();
                }))
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .withCauseInstanceOf(ArithmeticException.class);
        assertThat(isTaken("cache:prices:thrown")).isFalse();
    }

    @Test
    void aWaiterGivesUpAfterTheWaitTimeAndSaysHowToRaiseIt() {
        Cache impatient = new LockingCache(
                new ConcurrentMapCache("prices"), FIRST.getBean(LockTemplate.class), Duration.ofMillis(700));
        try (LockHandle taken = occupy(SECOND, "cache:prices:stuck")) {
            assertThatExceptionOfType(LockBusyException.class)
                    .isThrownBy(() -> impatient.get("stuck", () -> "loaded"))
                    .withMessageContaining("LockingCacheManager");
            assertThat(impatient.retrieve("stuck", () -> completedFuture("loaded")))
                    .failsWithin(Duration.ofMinutes(1))
                    .withThrowableThat()
                    .withCauseInstanceOf(LockBusyException.class)
                    .withMessageContaining("LockingCacheManager");
        }
    }

    @Test
    void aWaiterThatIsCancelledLeavesNoLockBehind() {
        try (TestLocks locks = new TestLocks()) {
            Cache own = new LockingCache(new ConcurrentMapCache("prices"), locks, Duration.ofMinutes(1));
            try (var other = locks.holdElsewhere("cache:prices:left")) {
                own.retrieve("left", () -> completedFuture("loaded")).cancel(false);
            }
            assertThat(locks.tryAcquire(LockRequest.of("cache:prices:left"))).isPresent();
        }
    }

    @Test
    void aWaiterDoesNotHoldUpTheShutdown() {
        try (ConfigurableApplicationContext stopping = start();
                LockHandle taken = occupy(SECOND, "cache:prices:late")) {
            Cache own = new LockingCacheManager(new ConcurrentMapCacheManager(), stopping.getBean(LockTemplate.class))
                    .getCache("prices");
            CompletableFuture<String> waiter = supplyAsync(() -> own.get("late", () -> "loaded"), THREADS);
            stopping.stop();
            await().until(waiter::isCompletedExceptionally);
        }
    }

    @Test
    void aValueThatWasLoadedSurvivesTheLossOfItsLock() throws Exception {
        assertThat(here.of("lost", () -> {
                    assertThat(REDIS.commands().del("lock:cache:prices:lost")).isOne();
                    return "loaded";
                }))
                .isEqualTo("loaded");
    }

    @Test
    void aWaiterGetsTheValueWhileTheLoadersTransactionIsStillOpen() {
        Cache other = SECOND.getBean(CacheManager.class).getCache("prices");
        transactions.executeWithoutResult(transaction -> {
            CompletableFuture<String> waiter = new CompletableFuture<>();
            cache.get("open", () -> {
                waiter.completeAsync(() -> other.get("open", () -> "second load"), THREADS);
                return slowLoad().join();
            });
            assertThat(waiter).succeedsWithin(Duration.ofSeconds(20)).isEqualTo("load 1");
            assertThat(TestApplication.isTaken("cache:prices:open")).isFalse();
        });
    }

    @Test
    void aLoaderMayAskForItsOwnEntry() {
        assertThat(supplyAsync(() -> cache.get("nested", () -> cache.get("nested", () -> "inner")), THREADS))
                .succeedsWithin(Duration.ofSeconds(20))
                .isEqualTo("inner");
    }

    @Test
    void aPutOrEvictionStillDiesWithItsTransaction() {
        cache.get("kept", () -> "old");
        transactions.executeWithoutResult(transaction -> {
            cache.put("kept", "new");
            cache.evict("kept");
            transaction.setRollbackOnly();
        });
        assertThat(cache.get("kept", String.class)).isEqualTo("old");
    }

    @Test
    void aWrappedManagerThatIsNoBeanKeepsItsTimesToLive() {
        cache.get("mortal", () -> "loaded");
        assertThat(REDIS.commands().ttl("prices::mortal")).isPositive();
    }

    /** Outlasts the wait time of ordinary locks, and several of a waiter's looks. */
    private CompletableFuture<String> slowLoad() {
        String value = "load " + loads.incrementAndGet();
        return new CompletableFuture<String>().completeOnTimeout(value, 1500, TimeUnit.MILLISECONDS);
    }

    private interface Read {
        String from(Prices prices) throws Exception;
    }

    private List<String> stampede(Read read) {
        List<Future<String>> calls = IntStream.range(0, 16)
                .mapToObj(i -> THREADS.submit(() -> read.from(i % 2 == 0 ? here : there)))
                .toList();
        return calls.stream()
                .map(call ->
                        assertThat(call).succeedsWithin(Duration.ofMinutes(1)).actual())
                .toList();
    }

    @EnableCaching
    static class Shop {
        @Bean
        CacheManager cacheManager(RedisConnectionFactory redis, LockTemplate locks) {
            RedisCacheManager caches = RedisCacheManager.builder(redis)
                    .withCacheConfiguration(
                            "prices",
                            RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofHours(1)))
                    .transactionAware()
                    .build();
            return new LockingCacheManager(caches, locks);
        }
    }

    static class Prices {
        @Cacheable(cacheNames = "prices", key = "#sku", sync = true)
        public String of(String sku, Callable<String> load) throws Exception {
            return load.call();
        }

        @Cacheable(cacheNames = "prices", key = "#sku", sync = true)
        public CompletableFuture<String> later(String sku, Supplier<CompletableFuture<String>> load) {
            return load.get();
        }
    }
}
