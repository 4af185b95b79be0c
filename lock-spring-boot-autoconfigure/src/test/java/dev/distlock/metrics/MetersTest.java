package dev.distlock.metrics;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.lossOf;
import static dev.distlock.core.Fleet.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.DistributedLock;
import dev.distlock.Idempotent;
import dev.distlock.LockAdmin;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.RateLimit;
import dev.distlock.RateLimitExceededException;
import dev.distlock.RateLimited;
import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.ratelimit.ReservingRateLimiter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class MetersTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    final String key = UUID.randomUUID().toString();
    final ApplicationContextRunner runner = TestApplication.runner()
            .withBean(MeterRegistry.class, () -> registry)
            .withBean(Guarded.class);

    @Test
    void waitsHoldsAndOutcomesAreTaggedByNameOrMethod() {
        runner.run(context -> {
            Guarded guarded = context.getBean(Guarded.class);
            LockTemplate locks = context.getBean(LockTemplate.class);
            LockRequest same = LockRequest.of("stock:" + key).tag("stock");
            guarded.named(
                    key,
                    () -> guarded.named(key, () -> {
                        assertThat(value("distlock.holders", "stock"))
                                .as("re-entry counts once")
                                .isOne();
                        fork(() -> assertThatThrownBy(() -> guarded.named(key, () -> {}))
                                .isInstanceOf(LockBusyException.class));
                        await().until(() -> value("distlock.wait", "stock", "outcome", "busy") == 1);
                        var waiting = CompletableFuture.supplyAsync(() -> locks.acquireAsync(same))
                                .join();
                        assertThat(value("distlock.waiters", "stock")).isOne();
                        waiting.cancel(false);
                    }));
            guarded.unnamed(List.of(key + 1, key + 2, key + 3));
            locks.execute(key, lock -> 0);

            assertThat(value("distlock.wait", "stock", "outcome", "granted")).isOne();
            assertThat(value("distlock.wait", "stock", "outcome", "abandoned")).isOne();
            assertThat(value("distlock.hold", "stock")).isOne();
            assertThat(value("distlock.holders", "stock") + value("distlock.waiters", "stock"))
                    .isZero();
            assertThat(value("distlock.hold", Guarded.class.getName() + "#unnamed"))
                    .isOne();
            assertThat(value("distlock.hold", "untagged")).isOne();
            assertThat(registry.getMetersAsString()).doesNotContain(key);
        });
    }

    @Test
    void aLongHoldAndALossAreEachCountedAndLoggedOnce(CapturedOutput log) {
        runner.withPropertyValues("distributed-lock.long-hold=1MS").run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            LockRequest request =
                    LockRequest.of(key).leaseTime(Duration.ofMillis(1500)).tag("job");
            LockHandle bounded = locks.acquire(
                    LockRequest.of("bounded").leaseTime(Duration.ofMillis(1500)).maxHoldTime(Duration.ofHours(1)));
            LockHandle lock = locks.acquire(request);
            await().until(() -> value("distlock.renewals", "job", "outcome", "confirmed") >= 2);
            TestApplication.REDIS.commands().del("lock:" + key);
            lossOf(lock).join();
            assertThatThrownBy(lock::close).isInstanceOf(LockLostException.class);
            bounded.close();

            assertThat(value("distlock.long.holds", "job")).isOne();
            assertThat(value("distlock.lost", "job")).isOne();
            assertThat(value("distlock.renewals", "job", "outcome", "failed")).isOne();
            assertThat(log.getAll())
                    .containsOnlyOnce(key + "' has been held by thread")
                    .containsOnlyOnce(key + "' was lost")
                    .doesNotContain("'bounded'");

            assertThatThrownBy(() -> locks.execute(
                            LockRequest.of(key).tag("job"),
                            held -> TestApplication.REDIS.commands().del("lock:" + key)))
                    .isInstanceOf(LockLostException.class);
            assertThat(value("distlock.lost", "job"))
                    .as("a loss that only the release finds")
                    .isEqualTo(2);
        });
    }

    @Test
    void anOutageIsCounted() {
        RedisServer redis = fleet.own(RedisServer.start());
        LockEngine engine = fleet.client(redis.port());
        engine.observeWith(new Meters(registry));
        LockHandle lock = engine.acquire("a");
        redis.kill();

        lock.closeAsync().handle((done, lost) -> 0).join();
        assertThatThrownBy(() -> engine.acquire(once("b"))).isInstanceOf(LockUnavailableException.class);
        assertThatThrownBy(() -> new ReservingRateLimiter(engine).acquire(RateLimit.of("c", 1, Duration.ofHours(1))))
                .isInstanceOf(LockUnavailableException.class);

        await().untilAsserted(() -> assertThat(List.of(
                        value("distlock.failed.releases", "untagged"),
                        value("distlock.wait", "untagged", "outcome", "unavailable"),
                        value("distlock.rate.calls", "untagged", "outcome", "unavailable")))
                .containsOnly(1.0));
    }

    @Test
    void rateLimitsAndIdempotentCallsAreCounted() {
        runner.run(context -> {
            Guarded guarded = context.getBean(Guarded.class);
            assertThatThrownBy(() -> guarded.pay(key, true)).hasMessage("declined");
            guarded.pay(key, false);
            guarded.pay(key, false);
            assertThatThrownBy(() -> guarded.pay(key, false)).isInstanceOf(RateLimitExceededException.class);

            await().untilAsserted(() -> {
                assertThat(value("distlock.rate.calls", "api", "outcome", "allowed"))
                        .isEqualTo(3);
                assertThat(value("distlock.rate.calls", "api", "outcome", "refused"))
                        .isOne();
                assertThat(List.of("unrecorded", "recorded", "duplicate"))
                        .allSatisfy(outcome -> assertThat(value("distlock.idempotent.calls", "pay", "outcome", outcome))
                                .isOne());
            });
            assertThat(registry.find("distlock.hold").meters()).isEmpty();
        });
    }

    @Test
    void aMillionKeysAddNoMeterAndNorDoEndlessTags() {
        runner.withPropertyValues("distributed-lock.backend=local").run(context -> {
            Guarded guarded = context.getBean(Guarded.class);
            guarded.named("first", () -> {});
            int meters = registry.getMeters().size();
            for (int i = 0; i < 1_000_000; i++) {
                guarded.named("key " + i, () -> {});
            }
            assertThat(registry.getMeters()).hasSize(meters);

            for (int i = 0; i < 600; i++) {
                context.getBean(LockTemplate.class).execute(LockRequest.of("a").tag("tag " + i), lock -> 0);
            }
            assertThat(registry.find("distlock.hold").timers()).hasSize(501);
        });
    }

    @Test
    void aCallInATraceAddsItsWaitAndItsHoldAndSurvivesABrokenHandler() {
        List<String> stopped = new CopyOnWriteArrayList<>();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return context.getParentObservation() != null
                        || context.getName().startsWith("distlock");
            }

            @Override
            public void onStop(Observation.Context context) {
                stopped.add(context.getContextualName() + " " + context.getAllKeyValues() + " in "
                        + context.getParentObservation().getContextView().getName());
                throw new IllegalStateException("broken");
            }
        });
        runner.withBean(ObservationRegistry.class, () -> observations).run(context -> {
            Guarded guarded = context.getBean(Guarded.class);
            guarded.named(key, () -> {});
            Observation.createNotStarted("request", observations).observe(() -> guarded.named(key, () -> {}));

            assertThat(stopped)
                    .satisfiesExactly(
                            wait -> assertThat(wait)
                                    .startsWith("wait stock")
                                    .contains("granted", "stock:" + key)
                                    .endsWith("in request"),
                            hold -> assertThat(hold)
                                    .startsWith("hold stock")
                                    .contains("released")
                                    .endsWith("in request"));
            assertThat(TestApplication.isTaken("stock:" + key)).isFalse();
            assertThat(value("distlock.hold", "stock")).isEqualTo(2);
        });
    }

    @Test
    void aLostLockThatIsNeverReleasedIsNoLongerCountedAsHeld() {
        runner.run(context -> {
            LockHandle stuck = context.getBean(LockTemplate.class).acquire(key);
            context.getBean(LockAdmin.class).forceRelease(key, stuck.fencingToken());
            lossOf(stuck).join();

            // A listener that comes just after the loss is told at once, ahead of the meters.
            await().until(() -> value("distlock.holders", "untagged") == 0);

            assertThatThrownBy(stuck::close).isInstanceOf(LockLostException.class);
            assertThat(value("distlock.holders", "untagged")).isZero();
            assertThat(value("distlock.hold", "untagged")).isOne();
        });
    }

    @Test
    void aMeterThatCannotBeRegisteredFailsNoCallAndIsLoggedOnce(CapturedOutput log) {
        registry.counter("distlock.hold", "name", "clash");
        runner.run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);
            LockRequest both = LockRequest.of(List.of(key, key + 2)).tag("clash");

            locks.execute(key, outer -> locks.execute(both, inner -> 0));
            locks.execute(both, lock -> 0);

            assertThat(TestApplication.isTaken(key)).isFalse();
            assertThat(log.getAll()).containsOnlyOnce("The meter registry failed");
        });
    }

    @Test
    void aTimerThatCannotRecordLeavesNoLockBehind() {
        AtomicBoolean broken = new AtomicBoolean();
        MeterRegistry failing = new SimpleMeterRegistry(SimpleConfig.DEFAULT, new MockClock() {
            @Override
            public long wallTime() {
                if (broken.get()) {
                    throw new IllegalStateException("broken");
                }
                return super.wallTime();
            }
        });
        TestApplication.runner().withBean(MeterRegistry.class, () -> failing).run(context -> {
            LockTemplate locks = context.getBean(LockTemplate.class);

            locks.execute(key, lock -> broken.getAndSet(true));
            locks.execute(key, lock -> 0);

            assertThat(TestApplication.isTaken(key)).isFalse();
            assertThat(failing.get("distlock.holders").gauge().value()).isZero();
            assertThat(failing.get("distlock.waiters").gauge().value()).isZero();
        });
    }

    /** A timer's count, or a counter's or a gauge's value. */
    private double value(String meter, String name, String... tags) {
        return registry.get(meter)
                .tag("name", name)
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    static class Guarded {
        @DistributedLock(name = "stock", key = "#key", waitTime = "0s")
        public void named(String key, Runnable work) {
            work.run();
        }

        @DistributedLock(key = "#keys")
        public void unnamed(List<String> keys) {}

        @RateLimited(name = "api", key = "#key", limit = 3, period = "1h")
        @Idempotent(name = "pay", key = "#key")
        public void pay(String key, boolean declined) {
            if (declined) {
                throw new IllegalStateException("declined");
            }
        }
    }
}
