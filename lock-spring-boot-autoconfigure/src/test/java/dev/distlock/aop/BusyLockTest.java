package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.OnBusy;
import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.harness.RedisServer;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class BusyLockTest {

    private final ApplicationContextRunner runner = TestApplication.runner()
            .withPropertyValues("distributed-lock.wait-time=0s")
            .withBean(Desk.class);

    @Test
    void aBusyLockThrowsByDefault() {
        whileBusy(desk -> assertThatExceptionOfType(LockBusyException.class).isThrownBy(desk::plain));
    }

    @Test
    void skipReturnsNothingWithoutRunning() {
        whileBusy(desk -> {
            desk.skipVoid();
            assertThat(desk.skip(() -> {})).isEmpty();
        });
    }

    @Test
    void aPrivateFallbackGetsTheArgumentsTheExceptionAndTheBeansFields() {
        whileBusy(desk -> assertThat(desk.serve("ann", () -> {})).isEqualTo("sorry ann, desk"));
    }

    @Test
    void aFallbacksOwnExceptionReachesTheCaller() {
        whileBusy(desk -> assertThatIOException().isThrownBy(desk::read));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFallbackRunsWithItsOwnAdvice(boolean classProxies) {
        runner.withPropertyValues("spring.aop.proxy-target-class=" + classProxies)
                .withBean(Clerk.class)
                .run(context -> {
                    try (LockHandle taken = occupy(context, "desk")) {
                        assertThat(context.getBean(Service.class).first()).isEqualTo("second desk");
                    }
                });
    }

    @Test
    void aNestedBusyLockIsNeitherSkippedNorFallenBackFrom() {
        runner.run(context -> {
            Desk desk = context.getBean(Desk.class);
            Runnable nested = () -> context.getBean(LockTemplate.class).execute("drawer", lock -> null);
            try (LockHandle taken = occupy(context, "drawer")) {
                assertThatExceptionOfType(LockBusyException.class).isThrownBy(() -> desk.skip(nested));
                assertThatExceptionOfType(LockBusyException.class).isThrownBy(() -> desk.serve("ann", nested));
            }
        });
    }

    @Test
    void anOutageIsNeitherSkippedNorFallenBackFrom() {
        try (RedisServer redis = RedisServer.start()) {
            runner.withPropertyValues("spring.data.redis.port=" + redis.port()).run(context -> {
                redis.kill();
                Desk desk = context.getBean(Desk.class);
                assertThatExceptionOfType(LockUnavailableException.class).isThrownBy(desk::skipVoid);
                assertThatExceptionOfType(LockUnavailableException.class).isThrownBy(() -> desk.serve("ann", () -> {}));
            });
        }
    }

    private void whileBusy(ThrowingConsumer<Desk> test) {
        runner.run(context -> {
            try (LockHandle taken = occupy(context, "desk")) {
                test.accept(context.getBean(Desk.class));
            }
        });
    }

    static class Desk {
        private final StringBuilder apology = new StringBuilder("sorry ");

        @DistributedLock(name = "desk")
        void plain() {
            throw new AssertionError("ran");
        }

        @DistributedLock(name = "desk", onBusy = OnBusy.SKIP)
        void skipVoid() {
            throw new AssertionError("ran");
        }

        @DistributedLock(name = "desk", onBusy = OnBusy.SKIP)
        Optional<String> skip(Runnable work) {
            work.run();
            return Optional.of("ran");
        }

        @DistributedLock(name = "desk", fallback = "apologise")
        String serve(String customer, Runnable work) {
            work.run();
            return "ran";
        }

        @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
        private String apologise(String customer, Runnable work, LockBusyException busy) {
            return apology + customer + ", " + busy.getLockName();
        }

        @DistributedLock(name = "desk", fallback = "refuse")
        void read() throws IOException {}

        void refuse() throws IOException {
            throw new IOException();
        }
    }

    interface Service {
        String first();

        String second();
    }

    static class Clerk implements Service {
        @Override
        @DistributedLock(name = "desk", fallback = "second")
        public String first() {
            return currentLock();
        }

        @Override
        @DistributedLock(name = "second desk")
        public String second() {
            return currentLock();
        }
    }
}
