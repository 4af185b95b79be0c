package dev.distlock.aop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.distlock.DistributedLock;
import dev.distlock.LockMode;
import dev.distlock.OnBusy;
import dev.distlock.RateLimited;
import dev.distlock.autoconfigure.TestApplication;
import io.reactivex.rxjava3.core.Single;
import jakarta.annotation.PostConstruct;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.MapPropertySource;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.async.DeferredResult;
import reactor.core.publisher.ConnectableFlux;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class StartUpCheckTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unparsable     | does not parse as SpEL
            template       | placeholders go in name
            misspelt       | #uid is no parameter of the method. Use #id
            beyondTheLast  | #p1 is no parameter
            bareWord       | Write #id
            unknownBean    | no bean @nobody
            badCondition   | condition = "#other > 1"
            badWait        | is no duration
            negativeWait   | cannot be negative
            shortLease     | from 100ms
            unsetProperty  | Set the property
            prepare        | The container calls it past the proxy
            later          | It returns a Callable
            deferred       | It returns a DeferredResult
            starts         | It calls export() on this
            noFallback     | Declare void missing(long)
            wrongResult    | Declare String other(long)
            ownFallback    | no other method
            skipAndFall    | both skip and fall back
            skipAValue     | no String to return
            hidden         | It is private
            fixed          | It is final
            shared         | It is static
            future         | could outlive the lock
            task           | could outlive the lock
            hot            | could outlive the lock
            skippedStage   | A skipped call has no String
            skippedSingle  | A skipped call has no Single
            sharedPermits  | permits mean nothing
            noPermits      | one permit at least
            minAboveMax    | above the maximum
            emptyList      | An empty list locks nothing
            badSecond      | is no duration
            disagreeing    | permits = 2 and with permits = 3
            """)
    void aMistakeStopsTheStartAndNamesItsMethodAndCure(String method, String cure) {
        TestApplication.runner()
                .withBean(Mistakes.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .satisfies(failure -> assertThat(failure.getMessage().lines())
                                .anySatisfy(line -> assertThat(line).contains("Mistakes#" + method + "(", cure))));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void oneReportShowsTheMistakesOfAllBeansEvenLazyOnes(CapturedOutput output) {
        assertThatException()
                .isThrownBy(() -> TestApplication.launcher(Mistakes.class, OnTheClass.class)
                        .lazyInitialization(true)
                        .run());
        assertThat(output)
                .contains(
                        "APPLICATION FAILED TO START",
                        "Mistakes#misspelt",
                        "Mistakes#hidden",
                        "OnTheClass: The annotation on the class locks nothing");
    }

    @Test
    void anAnnotatedInitOrDestroyMethodOfADefinitionStopsTheStart() {
        TestApplication.assertRefused(
                NamedCallbacks.class,
                "Migration#begin(): The container calls it past the proxy",
                "Migration#end(): The container calls it past the proxy");
    }

    @Test
    void anAnnotatedDestroyMethodThatSpringInfersStopsTheStart() {
        TestApplication.assertRefused(
                InferredCallbacks.class,
                "Pump#shutdown(): The container calls it past the proxy",
                "Valve#close(): The container calls it past the proxy",
                "@Bean(destroyMethod = \"\")");
    }

    @Test
    void anInferredDestroyMethodIsFoundInAClassThatItsDefinitionHides() {
        TestApplication.assertRefused(HiddenPump.class, "Pump#shutdown(): The container calls it past the proxy");
    }

    @Test
    void aShutdownMethodThatTheContainerDoesNotCallIsLocked() {
        TestApplication.runner()
                .withBean("component", Pump.class)
                .withBean(UncalledShutdowns.class)
                .run(context -> assertThat(context.getBeansOfType(Pump.class).values())
                        .extracting(Pump::shutdown)
                        .containsExactly("pump", "pump", "pump", "pump", "pump"));
    }

    @Test
    void anAnnotatedInitMethodIsFoundInAClassThatItsDefinitionHides() {
        TestApplication.runner()
                .withBean("hidden", Object.class, Migration::new, definition -> definition.setInitMethodName("begin"))
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("Migration#begin(): The container calls it past the proxy"));
    }

    @Test
    void anAnnotationOnTheClassAllowsAnInitMethod() {
        TestApplication.runner()
                .withBean(
                        LockedThroughout.class,
                        LockedThroughout::new,
                        definition -> definition.setInitMethodName("begin"))
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aClassThatItsDefinitionHidesIsCheckedToo() {
        TestApplication.runner()
                .withUserConfiguration(Disguised.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("Mistakes#hidden"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"5s", "5S", "PT5S", "pt5s", " 5s ", "5000ms", "5000", "+1m"})
    void everyOrdinarySpellingOfADurationIsAccepted(String duration) {
        TestApplication.runner()
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource("untrimmed", Map.of("time", duration))))
                .withBean(Sound.class)
                .run(context -> assertThat(context.getBean(Sound.class).timed()).isBetween(3000L, 60_000L));
    }

    @Test
    void wordsWithAScopeOfTheirOwnAreNoMistakes() {
        TestApplication.runner()
                .withPropertyValues("time=5s")
                .withBean(Sound.class)
                .run(context -> assertThat(context.getBean(Sound.class).scoped(List.of("", "b"), Map.of("id", "7")))
                        .isEqualTo("b-7"));
    }

    @Test
    void aClassWithoutParameterNamesIsToldOfTheCompilerFlag() throws Exception {
        // The JDK is compiled without -parameters.
        var apply = Function.class.getMethod("apply", Object.class);
        Parameters parameters = new Parameters(new LockedMethod(Function.class, apply, apply, Kind.LOCK, List.of()));
        parameters.require("p0");
        assertThatException().isThrownBy(() -> parameters.require("t")).withMessageContaining("-parameters");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock(name = "composed")
    @interface Composed {}

    @Composed
    static class OnTheClass {}

    static class Disguised {
        @Bean
        Object mistakes() {
            return new Mistakes();
        }
    }

    static class Sound {
        @DistributedLock(name = "timed", waitTime = "${time}", leaseTime = "${time}")
        long timed() {
            return TestApplication.REDIS.commands().pttl("lock:timed");
        }

        @DistributedLock(key = "#words.^[!empty] + '-' + #ids[id]")
        String scoped(List<String> words, Map<String, String> ids) {
            return TestApplication.currentLock();
        }
    }

    static class NamedCallbacks {
        @Bean(initMethod = "begin", destroyMethod = "end")
        Migration migration() {
            return new Migration();
        }
    }

    static class InferredCallbacks {
        @Bean
        Pump pump() {
            return new Pump();
        }

        @Bean
        Valve valve() {
            return new Valve();
        }
    }

    static class HiddenPump {
        @Bean
        Object pump() {
            return new Pump();
        }
    }

    static class UncalledShutdowns {
        @Bean(destroyMethod = "")
        Pump optedOut() {
            return new Pump();
        }

        @Bean
        @Scope("prototype")
        Pump prototype() {
            return new Pump();
        }

        @Bean
        ClosingPump closedInstead() {
            return new ClosingPump();
        }

        @Bean
        FactoryBean<Pump> madeByAFactory() {
            return new FactoryBean<>() {
                @Override
                public Pump getObject() {
                    return new Pump();
                }

                @Override
                public Class<?> getObjectType() {
                    return Pump.class;
                }
            };
        }
    }

    static class Pump {
        @DistributedLock(name = "pump")
        public String shutdown() {
            return TestApplication.currentLock();
        }
    }

    static class ClosingPump extends Pump {
        public void close() {}
    }

    static class Valve {
        @DistributedLock
        public void close() {}
    }

    static class Migration {
        @DistributedLock
        void begin() {}

        @DistributedLock
        void end() {}
    }

    @DistributedLock
    static class LockedThroughout {
        void begin() {}
    }

    @SuppressWarnings("UnusedMethod")
    static class Mistakes {
        @PostConstruct
        @DistributedLock
        void prepare() {}

        @DistributedLock
        Callable<String> later() {
            return () -> "";
        }

        @DistributedLock
        DeferredResult<String> deferred() {
            return new DeferredResult<>();
        }

        @DistributedLock(name = "export")
        void starts() {
            export();
        }

        @DistributedLock(name = "export")
        CompletableFuture<String> export() {
            return new CompletableFuture<>();
        }

        @DistributedLock(key = "#id +")
        void unparsable(long id) {}

        @DistributedLock(key = "${id}")
        void template(long id) {}

        @DistributedLock(key = "'user:' + #uid")
        void misspelt(long id) {}

        @DistributedLock(key = "#p1")
        void beyondTheLast(long id) {}

        @DistributedLock(key = "id")
        void bareWord(long id) {}

        @DistributedLock(key = "@nobody.key(#id)")
        void unknownBean(long id) {}

        @DistributedLock(condition = "#other > 1")
        void badCondition(long id) {}

        @DistributedLock(waitTime = "soon")
        void badWait() {}

        @DistributedLock(waitTime = "-1s")
        void negativeWait() {}

        @DistributedLock(leaseTime = "30")
        void shortLease() {}

        @DistributedLock(name = "${unset}")
        void unsetProperty() {}

        @DistributedLock(fallback = "missing")
        void noFallback(long id) {}

        @DistributedLock(fallback = "other")
        String wrongResult(long id) {
            return "";
        }

        @DistributedLock(fallback = "ownFallback")
        void ownFallback() {}

        @DistributedLock(fallback = "other", onBusy = OnBusy.SKIP)
        void skipAndFall(long id) {}

        @DistributedLock(onBusy = OnBusy.SKIP)
        String skipAValue() {
            return "";
        }

        @DistributedLock
        private void hidden() {}

        @DistributedLock
        final void fixed() {}

        @DistributedLock
        static void shared() {}

        @DistributedLock
        Future<String> future() {
            return null;
        }

        @DistributedLock(onBusy = OnBusy.SKIP)
        CompletionStage<String> skippedStage() {
            return null;
        }

        @DistributedLock
        ConnectableFlux<String> hot() {
            return null;
        }

        @DistributedLock
        ForkJoinTask<String> task() {
            return null;
        }

        @DistributedLock(onBusy = OnBusy.SKIP)
        Single<String> skippedSingle() {
            return null;
        }

        @DistributedLock(mode = LockMode.SHARED, permits = 2)
        void sharedPermits() {}

        @DistributedLock(permits = 0)
        void noPermits() {}

        @DistributedLock(minHoldTime = "2s", maxHoldTime = "1s")
        void minAboveMax() {}

        @DistributedLock(key = "{}")
        void emptyList() {}

        @Composed
        @DistributedLock(minHoldTime = "long")
        void badSecond() {}

        @DistributedLock(key = "#id", permits = 2)
        @DistributedLock(key = "#id", permits = 3)
        void disagreeing(long id) {}

        void other(long id) {}
    }

    @Test
    void workInsideAWrapperAndTheContainersOwnCloseAreRefused() {
        TestApplication.runner()
                .withBean(Escaping.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "#stream(): It returns a Flux inside a ResponseEntity",
                                "#later(): It returns a Flux inside a ResponseEntity",
                                "#close(): The container calls it")
                        .hasMessageNotContaining("#plain"));
    }

    static class Escaping implements AutoCloseable {
        @DistributedLock
        public ResponseEntity<Flux<String>> stream() {
            return ResponseEntity.ok(Flux.empty());
        }

        @DistributedLock
        public Mono<ResponseEntity<Flux<String>>> later() {
            return Mono.empty();
        }

        @RateLimited(limit = 1, period = "1s")
        public Mono<ResponseEntity<Flux<String>>> plainlyLimited() {
            return Mono.empty();
        }

        @DistributedLock
        public Mono<ResponseEntity<List<String>>> plain() {
            return Mono.empty();
        }

        @Override
        @DistributedLock
        public void close() {}
    }
}
