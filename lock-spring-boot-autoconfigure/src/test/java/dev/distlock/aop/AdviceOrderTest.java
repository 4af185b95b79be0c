package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.autoconfigure.TestApplication;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

class AdviceOrderTest {

    private final ApplicationContextRunner runner = TestApplication.runner()
            .withUserConfiguration(Advice.class)
            .withBean(ConcurrentMapCacheManager.class)
            .withBean(Work.class);

    @Test
    void anAsyncMethodLocksOnTheThreadThatRunsIt() {
        runner.run(context -> {
            CompletableFuture<String> seen = new CompletableFuture<>();
            context.getBean(Work.class).later(seen);
            assertThat(seen).succeedsWithin(Duration.ofSeconds(20)).isEqualTo("later");
        });
    }

    @Test
    void eachRetryTakesTheLockAfresh() {
        runner.run(context -> {
            List<Long> tokens = new ArrayList<>();
            context.getBean(Work.class).flaky(tokens);
            assertThat(tokens).hasSize(2).doesNotHaveDuplicates();
        });
    }

    @Test
    void theCacheIsReadUnderTheLock() {
        runner.run(context -> {
            Work work = context.getBean(Work.class);
            work.cached();
            try (LockHandle taken = occupy(context, "cached")) {
                assertThatExceptionOfType(LockBusyException.class).isThrownBy(work::cached);
            }
        });
    }

    @EnableAsync
    @EnableCaching
    @EnableResilientMethods
    static class Advice {}

    static class Work {
        @Async
        @DistributedLock(name = "later")
        public void later(CompletableFuture<String> seen) {
            seen.complete(currentLock());
        }

        @Retryable(delay = 0)
        @DistributedLock(name = "flaky")
        public void flaky(List<Long> tokens) {
            tokens.add(LockHandle.current().fencingToken());
            if (tokens.size() == 1) {
                throw new IllegalStateException("first try");
            }
        }

        @Cacheable("values")
        @DistributedLock(name = "cached", waitTime = "0s")
        public String cached() {
            return "value";
        }
    }
}
