package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockMode;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.autoconfigure.TestApplication;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class LockTermsTest {

    private static final ConfigurableApplicationContext CONTEXT = TestApplication.launcher(Kinds.class)
            .properties("distributed-lock.wait-time=0s", "distributed-lock.interrupt-on-loss=false")
            .run();

    private final Kinds kinds = CONTEXT.getBean(Kinds.class);
    private final LockTemplate locks = CONTEXT.getBean(LockTemplate.class);

    @AfterAll
    static void stop() {
        CONTEXT.close();
    }

    @Test
    void aReaderRunsBesideAReaderButNotBesideAWriter() {
        try (LockHandle reader = locks.acquire(LockRequest.of("prices").shared())) {
            kinds.read();
        }
        try (LockHandle writer = locks.acquire("prices")) {
            assertThatExceptionOfType(LockBusyException.class).isThrownBy(kinds::read);
        }
    }

    @Test
    void aSemaphoreRunsUntilItsPermitsAreGone() {
        LockRequest permit = LockRequest.of("supplier").permits(2);
        try (LockHandle first = locks.acquire(permit)) {
            kinds.call();
            try (LockHandle second = locks.acquire(permit)) {
                assertThatExceptionOfType(LockBusyException.class).isThrownBy(kinds::call);
            }
        }
    }

    @Test
    void theMinimumHoldOutlastsTheCall() {
        kinds.report();
        assertThat(isTaken("daily")).isTrue();
        assertThatExceptionOfType(LockBusyException.class).isThrownBy(kinds::report);
    }

    @Test
    void theMaximumHoldEndsTheLockUnderTheCall() {
        assertThatExceptionOfType(LockLostException.class).isThrownBy(kinds::overstay);
    }

    static class Kinds {
        @DistributedLock(name = "prices", mode = LockMode.SHARED)
        void read() {}

        @DistributedLock(name = "supplier", permits = 2)
        void call() {}

        @DistributedLock(name = "daily", minHoldTime = "1h")
        void report() {}

        @DistributedLock(name = "brief", maxHoldTime = "300ms")
        void overstay() {
            LockHandle lock = LockHandle.current();
            await().until(() -> !lock.isHeld());
        }
    }
}
