package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.OnBusy;
import dev.distlock.ReactiveLockTemplate;
import dev.distlock.autoconfigure.TestApplication;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

class ReactiveMethodTest {

    private static final ConfigurableApplicationContext CONTEXT =
            TestApplication.launcher(Streams.class).run();
    private static final Scheduler LOOP = Schedulers.newSingle("loop");
    private static final Mono<Long> TOKEN = ReactiveLockTemplate.currentHandle().map(LockHandle::fencingToken);

    private final Streams streams = CONTEXT.getBean(Streams.class);
    private final ReactiveLockTemplate locks = CONTEXT.getBean(ReactiveLockTemplate.class);
    private final String name = UUID.randomUUID().toString();
    private final LockRequest atOnce = LockRequest.of(name).waitTime(Duration.ZERO);

    @AfterAll
    static void close() {
        CONTEXT.close();
        LOOP.dispose();
    }

    @Test
    void anErrorThatReactorThrowsEndsTheStreamAndFreesTheLock() {
        Mono<Object> broken = Mono.just(1).hide().map(one -> {
            throw new NoClassDefFoundError();
        });

        assertThat(locks.execute(atOnce, broken).toFuture())
                .failsWithin(Duration.ofSeconds(10))
                .withThrowableThat()
                .withCauseInstanceOf(NoClassDefFoundError.class);
        assertThat(TestApplication.isTaken(name)).isFalse();
    }

    @Test
    void eachSubscriptionTakesTheLockAndOnlyThenCallsTheMethod() {
        List<String> calls = new CopyOnWriteArrayList<>();
        Mono<Long> token = streams.one(name, () -> {
            calls.add(currentLock());
            return TOKEN;
        });
        assertThat(calls).isEmpty();
        assertThat(token.block()).isLessThan(token.block());
        assertThat(calls).containsExactly(name, name);
    }

    @Test
    void aValueOrAnErrorComesOnlyAfterTheRelease() {
        assertThat(streams.one(name, () -> TOKEN).map(token -> isTaken(name)).block())
                .isFalse();
        Mono<Boolean> failing = streams.one(name, () -> Mono.error(new IllegalStateException()));
        assertThat(failing.onErrorResume(IllegalStateException.class, e -> Mono.just(isTaken(name)))
                        .block())
                .isFalse();
    }

    @Test
    void aFluxHoldsTheLockUntilItIsCancelled() {
        CompletableFuture<Integer> first = new CompletableFuture<>();
        Disposable subscription =
                streams.many(name, Flux.just(1).concatWith(Flux.never())).subscribe(first::complete);
        first.join();
        assertThatThrownBy(locks.execute(atOnce, TOKEN)::block).isInstanceOf(LockBusyException.class);
        subscription.dispose();
        await().until(() -> !isTaken(name));
    }

    @Test
    void aCancelDoesNotReleaseTheLockUnderAMethodThatIsStillRunning() {
        CompletableFuture<LockHandle> started = new CompletableFuture<>();
        CompletableFuture<Long> finish = new CompletableFuture<>();
        Disposable subscription;
        try (LockHandle taken = occupy(CONTEXT, name)) {
            subscription = streams.one(name, () -> {
                        started.complete(LockHandle.current());
                        return Mono.just(finish.join());
                    })
                    .subscribe();
        }
        started.join();
        subscription.dispose();
        assertThat(started.join().isHeld()).isTrue();
        finish.complete(1L);
        await().until(() -> !isTaken(name));
    }

    @Test
    void aCancelledWaitNeverRunsAndOrphansNothing() {
        AtomicBoolean ran = new AtomicBoolean();
        try (LockHandle taken = occupy(CONTEXT, name)) {
            streams.one(name, () -> Mono.just(ran.getAndSet(true))).subscribe().dispose();
        }
        assertThat(streams.one(name, () -> TOKEN).block()).isPositive();
        assertThat(ran).isFalse();
    }

    @Test
    void aLossCancelsTheWorkAndEndsTheStream() {
        AtomicBoolean cancelled = new AtomicBoolean();
        Flux<Long> work = Flux.concat(Mono.fromSupplier(() -> REDIS.commands().del("lock:" + name)), Flux.never())
                .doOnCancel(() -> cancelled.set(true));
        Flux<Long> locked = locks.execute(atOnce.leaseTime(Duration.ofSeconds(1)), work);
        assertThatThrownBy(() -> locked.blockLast(Duration.ofSeconds(10))).isInstanceOf(LockLostException.class);
        assertThat(cancelled).isTrue();
    }

    @Test
    void aLossNeverReplacesTheBodysError() {
        IllegalStateException own = new IllegalStateException();
        Mono<Long> work =
                Mono.fromSupplier(() -> REDIS.commands().del("lock:" + name)).then(Mono.error(own));
        assertThatThrownBy(streams.one(name, () -> work)::block).isSameAs(own);
    }

    @Test
    void reentryFollowsTheSubscriptionAcrossThreadsAndIntoParallelBranches() {
        Flux<Long> inner = Flux.range(0, 3)
                .publishOn(LOOP)
                .flatMap(i -> locks.execute(atOnce, TOKEN.delayElement(Duration.ofMillis(10))));
        List<Long> tokens =
                streams.many(name, inner.concatWith(TOKEN)).collectList().block();
        assertThat(tokens).hasSize(4).containsOnly(tokens.get(0));
    }

    @Test
    void aBlockingBodyEntersItsLockAgainThroughASubscription() {
        CONTEXT.getBean(LockTemplate.class)
                .execute(
                        name,
                        lock -> assertThat(locks.execute(atOnce, TOKEN).block()).isEqualTo(lock.fencingToken()));
    }

    @Test
    void twoSubscriptionsOnOneThreadExcludeEachOther() {
        Sinks.Empty<Void> holding = Sinks.empty();
        // The second subscribes on the stack of the first, as an event loop's drain would have it.
        CompletableFuture<Long> second =
                holding.asMono().then(locks.execute(atOnce, TOKEN)).toFuture();
        Mono<Long> first = Mono.fromRunnable(holding::tryEmitEmpty).then(Mono.fromFuture(second));
        assertThatThrownBy(streams.one(name, () -> first)::block).isInstanceOf(LockBusyException.class);
    }

    @Test
    void aBusyLockSkipsOrFallsBackButANestedOneDoesNot() {
        try (LockHandle taken = occupy(CONTEXT, name)) {
            assertThat(streams.skipping(name, TOKEN).blockOptional()).isEmpty();
            assertThat(streams.single(name).blockingGet()).isEqualTo("busy");
            streams.completable(name).blockingAwait();
            assertThatThrownBy(streams.skipping(name + "-outer", locks.execute(atOnce, TOKEN))::block)
                    .isInstanceOf(LockBusyException.class);
        }
    }

    @Test
    void rxJavaTypesRunUnderTheLock() {
        assertThat(streams.single(name).blockingGet()).isEqualTo("taken: true");
        assertThat(streams.observable(name).toList().blockingGet()).containsExactly(true, true);
        assertThat(isTaken(name)).isFalse();
    }

    @Test
    void aScheduledMethodLocksAtEveryTick() {
        TestApplication.runner()
                .withUserConfiguration(Ticker.class)
                .run(context -> await().until(
                                () -> context.getBean(Ticker.class).tokens().size() >= 3));
    }

    @Test
    void tenThousandCallersWaitOnAHundredNamesWithNoBlockedLoopAndNoOverlap() {
        List<String> names = IntStream.range(0, 100).mapToObj(i -> name + i).toList();
        Set<String> inside = ConcurrentHashMap.newKeySet();
        AtomicInteger waiting = new AtomicInteger();
        CompletableFuture<Long> alone;
        try (LockHandle all = CONTEXT.getBean(LockTemplate.class).acquire(LockRequest.of(names))) {
            alone = Flux.range(0, 10_000)
                    .map(i -> names.get(i % 100))
                    .flatMap(
                            key -> {
                                waiting.incrementAndGet();
                                return streams.one(
                                        key,
                                        () -> Mono.just(inside.add(key))
                                                .delayElement(Duration.ofMillis(1), LOOP)
                                                .doOnNext(first -> inside.remove(key)));
                            },
                            10_000)
                    .filter(first -> first)
                    .count()
                    .subscribeOn(LOOP)
                    .toFuture();
            // The loop's next task runs while every name is still taken.
            assertThat(Mono.fromSupplier(waiting::get).subscribeOn(LOOP).block(Duration.ofSeconds(60)))
                    .isEqualTo(10_000);
            assertThat(Thread.activeCount()).isLessThan(1000);
        }
        assertThat(alone.join()).isEqualTo(10_000);
        assertThat(names).noneMatch(TestApplication::isTaken);
    }

    @EnableScheduling
    static class Ticker {
        private final Set<Long> tokens = ConcurrentHashMap.newKeySet();

        @Scheduled(fixedDelay = 10)
        @DistributedLock(waitTime = "0s", onBusy = OnBusy.SKIP)
        public Mono<Boolean> tick() {
            return TOKEN.map(tokens::add);
        }

        public Set<Long> tokens() {
            return tokens;
        }
    }

    static class Streams {
        @DistributedLock(key = "#name", waitTime = "100s")
        public <T> Mono<T> one(String name, Supplier<Mono<T>> body) {
            return body.get();
        }

        @DistributedLock(key = "#name")
        public <T> Flux<T> many(String name, Flux<T> body) {
            return body;
        }

        @DistributedLock(key = "#name", waitTime = "0s", onBusy = OnBusy.SKIP)
        public Mono<Long> skipping(String name, Mono<Long> body) {
            return body;
        }

        @DistributedLock(key = "#name", waitTime = "0s", fallback = "busy")
        public Single<String> single(String name) {
            return Single.fromCallable(() -> "taken: " + isTaken(name));
        }

        public Single<String> busy(String name) {
            return Single.just("busy");
        }

        @DistributedLock(key = "#name", waitTime = "0s", onBusy = OnBusy.SKIP)
        public Completable completable(String name) {
            return Completable.error(new IllegalStateException("ran"));
        }

        @DistributedLock(key = "#name")
        public Observable<Boolean> observable(String name) {
            return Observable.range(0, 2).map(i -> isTaken(name));
        }
    }
}
