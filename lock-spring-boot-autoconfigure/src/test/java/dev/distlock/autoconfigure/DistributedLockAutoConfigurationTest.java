package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;

import dev.distlock.DistributedLock;
import dev.distlock.LockException;
import dev.distlock.LockHandle;
import dev.distlock.LockRegistry;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.RedisLockRegistry;
import dev.distlock.aop.DistributedLockAspect;
import dev.distlock.aop.LockOperationSource;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.scheduling.TaskScheduler;

class DistributedLockAutoConfigurationTest {

    private final ApplicationContextRunner runner = TestApplication.runner();

    @Test
    void bootFindsTheAutoConfiguration() {
        assertThat(ImportCandidates.load(AutoConfiguration.class, null))
                .contains(DistributedLockAutoConfiguration.class.getName());
    }

    @Test
    void itGivesATemplateARegistryAndAnAspectButNothingToScheduleOn() {
        runner.run(context -> assertThat(context)
                .hasSingleBean(LockTemplate.class)
                .hasSingleBean(RedisLockRegistry.class)
                .hasSingleBean(DistributedLockAspect.class)
                .doesNotHaveBean(Executor.class)
                .doesNotHaveBean(TaskScheduler.class));
    }

    @Test
    void eachBeanBacksOffForTheUsersOwn() {
        runner.withUserConfiguration(OwnBeans.class).run(context -> {
            assertThat(context).getBeanNames(LockTemplate.class).containsExactly("ownTemplate");
            assertThat(context).getBeanNames(LockRegistry.class).containsExactly("ownRegistry");
            assertThat(context).getBeanNames(DistributedLockAspect.class).containsExactly("ownAspect");
        });
    }

    @Test
    void noBeanTakesANameThatAnotherLockLibraryUses() {
        ApplicationContextRunner crowded = runner;
        for (String name : List.of(
                "redisLockRegistry", "lockRegistry", "lockTemplate", "lockAutoConfiguration", "lockInterceptor")) {
            crowded = crowded.withBean(name, Object.class, Object::new);
        }
        crowded.run(
                context -> assertThat(context).hasSingleBean(LockTemplate.class).hasSingleBean(LockRegistry.class));
    }

    @Test
    void disabledItGivesNoLocksAndNeedsNoRedis() {
        TestApplication.withoutConnectionFactory()
                .withPropertyValues("distributed-lock.enabled=false")
                .run(context ->
                        assertThat(context).doesNotHaveBean(LockTemplate.class).doesNotHaveBean(LockRegistry.class));
    }

    @Test
    void disabledItRefusesABeanThatWouldRunUnlocked() {
        runner.withPropertyValues("distributed-lock.enabled=false")
                .withBean(Job.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("Job#run", "distributed-lock.enabled"));
    }

    @Test
    void theAnnotationLocksWithoutBootsOwnAop() {
        runner.withPropertyValues("spring.aop.auto=false")
                .withBean(Job.class)
                .run(context -> assertThat(context.getBean(Job.class).run()).isEqualTo("job"));
    }

    @Test
    void transactionsAreOptional() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.transaction"))
                .run(context -> assertThat(context)
                        .hasSingleBean(LockTemplate.class)
                        .doesNotHaveBean(CommitGuardInstaller.class));
    }

    @Test
    void withoutLettuceTheErrorSaysWhatToAddAndThatWorks() {
        ApplicationContextRunner other = TestApplication.withoutConnectionFactory()
                .withBean(RedisConnectionFactory.class, () -> mock(RedisConnectionFactory.class))
                .withBean(Job.class);
        other.run(context -> assertThat(context).getFailure().hasMessageContaining("Set distributed-lock.redis.url"));
        other.withPropertyValues("distributed-lock.redis.url=" + REDIS.url())
                .run(context -> assertThat(context.getBean(Job.class).run()).isEqualTo("job"));
    }

    @Test
    void theApplicationStartsWhileRedisIsDown() {
        try (RedisServer redis = RedisServer.start()) {
            redis.kill();
            runner.withPropertyValues("spring.data.redis.port=" + redis.port())
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Test
    void stoppingEndsTheWaitingAndStartingBringsItBack() {
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            LockRequest patient = LockRequest.of("door").waitTime(Duration.ofMinutes(5));
            CompletableFuture<LockHandle> second;
            try (LockHandle taken = occupy(context, "door")) {
                CompletableFuture<LockHandle> first = locks.acquireAsync(patient);
                context.stop();
                await().until(first::isDone);
                assertThat(first)
                        .failsWithin(Duration.ZERO)
                        .withThrowableThat()
                        .withCauseInstanceOf(LockException.class);

                context.start();
                second = locks.acquireAsync(patient);
            }
            second.join().close();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBeanCanStillCallALockedMethodWhileItIsDestroyed(boolean lazy) {
        List<String> seen = new ArrayList<>();
        runner.withInitializer(context -> {
                    if (lazy) {
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
                    }
                })
                .withBean(Job.class)
                .withBean(LastCall.class)
                .run(context -> context.getBean(LastCall.class).seen = seen);
        assertThat(seen).containsExactly("job");
    }

    static class Job {
        @DistributedLock(name = "job")
        String run() {
            return currentLock();
        }
    }

    static class LastCall implements DisposableBean {
        private final Job job;
        List<String> seen;

        LastCall(Job job) {
            this.job = job;
        }

        @Override
        public void destroy() {
            seen.add(job.run());
        }
    }

    static class OwnBeans {
        @Bean
        LockTemplate ownTemplate() {
            return mock(LockTemplate.class);
        }

        @Bean
        LockRegistry ownRegistry() {
            return mock(LockRegistry.class);
        }

        @Bean
        DistributedLockAspect ownAspect(LockTemplate locks, LockOperationSource operations) {
            return new DistributedLockAspect(locks, operations);
        }
    }
}
