package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.OnBusy;
import dev.distlock.autoconfigure.TestApplication;
import io.micrometer.context.ContextRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.publisher.Mono;

class FutureMethodTest {

    private static final ConfigurableApplicationContext CONTEXT =
            TestApplication.launcher(Jobs.class, Echo.class, Threads.class).run();

    private final Jobs jobs = CONTEXT.getBean(Jobs.class);
    private final LockTemplate locks = CONTEXT.getBean(LockTemplate.class);
    private final String name = UUID.randomUUID().toString();
    private final CompletableFuture<String> work = new CompletableFuture<>();
    private final CompletableFuture<LockHandle> started = new CompletableFuture<>();

    @AfterAll
    static void close() {
        CONTEXT.close();
    }

    @Test
    void theLockIsHeldUntilTheFutureCompletesAndIsFreeWhenTheCallerHears() {
        CompletableFuture<Boolean> taken = jobs.run(name, this::begin).thenApply(value -> isTaken(name));
        assertStaysHeld();
        work.complete("done");
        assertThat(taken.join()).isFalse();
    }

    @Test
    void aThreadThatHasReturnedAFutureOwnsNothing() {
        locks.execute(name, lock -> jobs.run(name, this::begin));
        assertThat(started).as("entered again, on this thread").isDone();
        assertThat(currentLock()).isEqualTo("unlocked");
        assertThat(jobs.skipping(name, () -> completedFuture(Optional.of("ran")))
                        .join())
                .isEmpty();
        work.complete("done");
    }

    @Test
    void theLockOutlivesTheThreadThatStartedTheWork() throws InterruptedException {
        Thread starter = new Thread(() -> locks.execute(
                LockRequest.of(name).leaseTime(Duration.ofSeconds(1)), lock -> jobs.run(name, this::begin)));
        starter.start();
        starter.join();
        await().during(Duration.ofMillis(800)).until(started.join()::isHeld);
        work.complete("done");
    }

    @Test
    void aCancelledFutureKeepsTheLockUntilItsWorkEnds() {
        CompletableFuture<String> result = jobs.run(name, this::begin);
        started.join();
        result.cancel(true);
        assertStaysHeld();
        work.complete("done");
        await().until(() -> !isTaken(name));
    }

    @Test
    void aCancelledWaitNeverRunsAndOrphansNothing() {
        try (LockHandle taken = occupy(CONTEXT, name)) {
            jobs.run(name, this::begin).cancel(false);
        }
        assertThat(jobs.run(name, () -> completedFuture("next")).join()).isEqualTo("next");
        assertThat(started).isNotDone();
    }

    @Test
    void aBodyThatWasWaitedForHasItsAspectsAndItsCallersContext() {
        ThreadLocal<String> user = new ThreadLocal<>();
        ContextRegistry.getInstance().registerThreadLocalAccessor(name, user);
        CompletionStage<String> result;
        try (LockHandle taken = occupy(CONTEXT, name)) {
            user.set("ann");
            result = jobs.advised(
                    name, () -> user.get() + " on " + Thread.currentThread().getName());
            assertThat(result).isNotDone();
        }
        assertThat(result.toCompletableFuture().join())
                .startsWith("ann on distlock-callback")
                .endsWith(" for " + name);
        ContextRegistry.getInstance().removeThreadLocalAccessor(name);
    }

    @Test
    void aBodyThatCameThroughTheAdvisorHasItsAspectsToo() {
        CompletionStage<String> result;
        try (LockHandle taken = occupy(CONTEXT, name)) {
            result = jobs.advised(name);
        }
        assertThat(result.toCompletableFuture().join()).isEqualTo("done for " + name);
    }

    @Test
    void aLossFailsTheFuture() {
        CompletableFuture<String> result = jobs.run(name, this::begin);
        started.join();
        REDIS.commands().del("lock:" + name);
        work.complete("done");
        assertThatThrownBy(result::join).hasCauseInstanceOf(LockLostException.class);
    }

    @Test
    void aLossNeverReplacesTheBodysError() {
        IllegalStateException own = new IllegalStateException();
        CompletableFuture<String> result = jobs.run(name, () -> {
            REDIS.commands().del("lock:" + name);
            throw own;
        });
        assertThatThrownBy(result::join).cause().isSameAs(own);
        assertThat(own.getSuppressed()).singleElement().isInstanceOf(LockLostException.class);
    }

    @Test
    void aFallbackAnswersForItsOwnLockOnly() {
        try (LockHandle taken = occupy(CONTEXT, name)) {
            assertThat(jobs.fallingBack(name, this::begin).join()).isEqualTo("busy " + name);
            Supplier<CompletableFuture<String>> nested =
                    () -> locks.executeAsync(LockRequest.of(name).waitTime(Duration.ZERO), lock -> work);
            assertThatThrownBy(jobs.fallingBack(name + "-outer", nested)::join)
                    .hasCauseInstanceOf(LockBusyException.class);
        }
    }

    @Test
    void anAsyncMethodRunsOnItsExecutorAndKeepsTheLockThroughACancel() {
        AtomicBoolean onExecutor = new AtomicBoolean();
        Future<String> result = jobs.later(name, () -> {
            onExecutor.set(Thread.currentThread().getName().startsWith("SimpleAsyncTaskExecutor"));
            return begin();
        });
        started.join();
        result.cancel(true);
        assertStaysHeld();
        assertThat(onExecutor).isTrue();
        work.complete("done");
        await().until(() -> !isTaken(name));
    }

    @Test
    void workThatIsReturnedAsObjectKeepsItsLockOrIsRefused() {
        CompletableFuture<?> result = (CompletableFuture<?>) jobs.anything(name, this::begin);
        assertThat(jobs.skipping(name, () -> completedFuture(Optional.of("ran")))
                        .join())
                .isEmpty();
        work.complete("done");
        assertThat(result.join()).isEqualTo("done");
        assertThatIllegalStateException()
                .isThrownBy(() -> jobs.anything(name, Mono::never))
                .withMessageContaining("would outlive the lock");
    }

    @Test
    void shutdownWaitsForRunningWork() {
        var closing = TestApplication.launcher(Jobs.class).run();
        CompletableFuture<String> result = closing.getBean(Jobs.class).run(name, this::begin);
        started.join();
        CompletableFuture<Void> closed = CompletableFuture.runAsync(closing::close);
        await().during(Duration.ofMillis(500)).until(() -> started.join().isHeld() && !closed.isDone());
        work.complete("done");
        assertThat(result.join()).isEqualTo("done");
        assertThat(closed).succeedsWithin(Duration.ofSeconds(8));
    }

    private CompletableFuture<String> begin() {
        started.complete(LockHandle.current());
        return work;
    }

    private void assertStaysHeld() {
        LockHandle lock = started.join();
        assertThat(locks.tryAcquire(LockRequest.of(name).waitTime(Duration.ofMillis(200))))
                .isEmpty();
        assertThat(lock.isHeld()).isTrue();
    }

    @EnableAsync
    static class Threads {}

    @Aspect
    static class Echo {
        @Around("execution(* advised(..)) && args(name, ..)")
        public Object echo(ProceedingJoinPoint point, String name) throws Throwable {
            return ((CompletionStage<?>) point.proceed()).thenApply(value -> value + " for " + name);
        }
    }

    static class Jobs {
        @DistributedLock(key = "#name")
        public CompletableFuture<String> run(String name, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }

        @DistributedLock(key = "#name")
        public CompletionStage<String> advised(String name, Supplier<String> body) {
            return completedFuture(body.get());
        }

        @DistributedLock(key = "#name")
        @DistributedLock(name = "second", key = "#name")
        public CompletionStage<String> advised(String name) {
            return completedFuture("done");
        }

        @DistributedLock(key = "#name", waitTime = "0s", onBusy = OnBusy.SKIP)
        public CompletableFuture<Optional<String>> skipping(
                String name, Supplier<CompletableFuture<Optional<String>>> body) {
            return body.get();
        }

        @DistributedLock(key = "#name", waitTime = "0s", fallback = "busy")
        public CompletableFuture<String> fallingBack(String name, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }

        public CompletableFuture<String> busy(
                String name, Supplier<CompletableFuture<String>> body, LockBusyException busy) {
            return completedFuture("busy " + busy.getLockName());
        }

        @Async
        @DistributedLock(key = "#name")
        public Future<String> later(String name, Supplier<CompletableFuture<String>> body) {
            return body.get();
        }

        @DistributedLock(key = "#name")
        public Object anything(String name, Supplier<?> body) {
            return body.get();
        }
    }
}
