package dev.distlock.aop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.distlock.DistributedLock;
import dev.distlock.RateLimitExceededException;
import dev.distlock.RateLimited;
import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.core.Fleet;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;

class RateLimitedMethodTest {

    @AutoClose
    static final ConfigurableApplicationContext CONTEXT =
            TestApplication.launcher(Messages.class, Api.class, Gate.class).run();

    final Messages messages = CONTEXT.getBean(Messages.class);
    final String key = UUID.randomUUID().toString();
    final AtomicInteger runs = new AtomicInteger();

    @Test
    void everyShapeOfMethodSharesTheLimitOfItsNameAndKey() {
        Mono<Integer> mono = messages.mono(key, runs);
        List<Runnable> shapes = List.of(
                () -> messages.plain(key, runs),
                () -> messages.future(key, runs).join(),
                mono::block,
                () -> messages.anything(key, runs));
        shapes.forEach(Runnable::run);

        for (Runnable shape : shapes) {
            assertThat(NestedExceptionUtils.getMostSpecificCause(catchThrowable(shape::run)))
                    .isInstanceOfSatisfying(
                            RateLimitExceededException.class,
                            refusal -> assertThat(refusal.getRetryAfter())
                                    .isBetween(Duration.ofMinutes(59), Duration.ofHours(1)))
                    .hasMessageContaining("Rate limit 'sms:" + key + "' of 4 in 1h is used up");
        }
        assertThat(runs).hasValue(4);
        messages.plain("another " + key, runs);
        messages.plain("free", runs);
    }

    @Test
    void aCallWaitsForItsTurnAndOnlyThenTakesItsLock() {
        long start = System.nanoTime();
        assertThat(messages.patient(key).join()).isEqualTo(key);
        CompletableFuture<String> second = messages.patient(key);

        assertThat(second.join()).isEqualTo(key);
        assertThat(Fleet.since(start)).isGreaterThan(Duration.ofMillis(300));
    }

    @Test
    void onAClassEachMethodHasItsOwnLimitAndMayCallTheOthers() {
        Api api = CONTEXT.getBean(Api.class);
        api.first();
        api.second();
        assertThatThrownBy(api::first).isInstanceOf(RateLimitExceededException.class);
    }

    @Test
    void anAnnotationOfOneKindDoesNotHideAnInheritedOneOfAnother() {
        Locking gate = CONTEXT.getBean(Locking.class);
        assertThat(gate.pass()).isEqualTo("gate");
        assertThatThrownBy(gate::pass).isInstanceOf(RateLimitExceededException.class);
    }

    @Test
    void whatCannotWorkStopsTheStartInOneReport() {
        TestApplication.assertRefused(
                Mistakes.class,
                "#wrong(): limit = \"0\"",
                "#wrong(): period = \"often\"",
                "#wrong(): waitTime = \"-1s\"",
                "#wrong(): key = \"#nope\"",
                "#endless(): period = ",
                "#twice(): It has several @RateLimited",
                "#caller(): It calls endless() on this",
                "runs with no limit");
    }

    static class Messages {
        @Sms
        public int plain(String key, AtomicInteger runs) {
            return runs.incrementAndGet();
        }

        @Sms
        public CompletableFuture<Integer> future(String key, AtomicInteger runs) {
            return CompletableFuture.completedFuture(runs.incrementAndGet());
        }

        @Sms
        public Mono<Integer> mono(String key, AtomicInteger runs) {
            return Mono.just(runs.incrementAndGet());
        }

        @Sms
        public Callable<Integer> anything(String key, AtomicInteger runs) {
            runs.incrementAndGet();
            return runs::get;
        }

        @RateLimited(key = "#key", limit = 1, period = "${turn:300ms}", waitTime = "5s")
        @DistributedLock(key = "#key")
        public CompletableFuture<String> patient(String key) {
            return CompletableFuture.completedFuture(TestApplication.currentLock());
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @RateLimited(name = "sms", key = "#key", limit = 4, period = "1H", condition = "#key != 'free'")
    @interface Sms {}

    @RateLimited(limit = 1, period = "1h")
    static class Api {
        public void first() {
            second();
        }

        public void second() {}
    }

    interface Locking {
        @DistributedLock(name = "gate")
        String pass();
    }

    static class Gate implements Locking {
        @Override
        @RateLimited(limit = 1, period = "1h")
        public String pass() {
            return TestApplication.currentLock();
        }
    }

    static class Mistakes {
        @RateLimited(key = "#nope", limit = 0, period = "often", waitTime = "-1s")
        public void wrong() {}

        @RateLimited(limit = 1, period = "")
        public void endless() {}

        @Sms
        @RateLimited(limit = 1, period = "1s")
        public void twice() {}

        public void caller() {
            endless();
        }
    }
}
