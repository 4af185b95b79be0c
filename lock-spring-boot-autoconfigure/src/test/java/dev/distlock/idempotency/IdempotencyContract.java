package dev.distlock.idempotency;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.inParallel;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Contract;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.Occupancy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Idempotent calls, as every store must keep them. */
public interface IdempotencyContract extends Contract {

    private IdempotencyTemplate calls() {
        return new SettlingIdempotencyTemplate(client());
    }

    private IdempotentRequest<String> request() {
        return IdempotentRequest.of(name(), String.class);
    }

    @Test
    default void everyDuplicateInEveryApplicationGetsTheFirstResult() {
        List<IdempotencyTemplate> applications = List.of(calls(), calls(), calls());
        Map<Integer, AtomicInteger> runs = new ConcurrentHashMap<>();
        Set<String> results = ConcurrentHashMap.newKeySet();
        inParallel(12, thread -> {
            for (int i = 0; i < 50; i++) {
                int key = i;
                results.add(applications.get(thread % 3).execute(name() + "{é " + key, String.class, () -> {
                    runs.computeIfAbsent(key, absent -> new AtomicInteger()).incrementAndGet();
                    return key + " by 线程 " + thread;
                }));
            }
        });
        assertThat(runs.values()).hasSize(50).allMatch(count -> count.get() == 1);
        assertThat(results).hasSize(50);
    }

    @Test
    default void aDuplicateWaitsForAFirstCallThatOutlastsItsLease() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CountDownLatch began = new CountDownLatch(1);
        var first = calls().executeAsync(request().leaseTime(Duration.ofMillis(900)), () -> {
            began.countDown();
            return work;
        });
        await().until(() -> began.getCount() == 0);
        IdempotencyTemplate other = calls();
        var waiting = other.executeAsync(request().waitTime(Duration.ofSeconds(30)), () -> completedFuture("second"));
        assertThatThrownBy(() -> other.execute(request().waitTime(Duration.ofSeconds(1)), () -> "third"))
                .isInstanceOf(LockBusyException.class);

        work.complete("first");

        assertThat(first.join()).isEqualTo("first");
        assertThat(waiting.join()).isEqualTo("first");
    }

    @Test
    default void aFailureLeavesTheKeyFree() {
        IOException failure = new IOException();
        assertThatThrownBy(() -> calls().execute(request(), () -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(calls().execute(request(), () -> "retry")).isEqualTo("retry");
    }

    @Test
    default void aResultIsKeptForItsRetentionAndNoLonger() {
        IdempotencyTemplate calls = calls();
        long start = System.nanoTime();
        calls.execute(request().retention(Duration.ofMillis(400)), () -> "first");
        await().until(() -> calls.execute(request(), () -> "second").equals("second"));
        assertThat(Fleet.since(start)).isGreaterThan(Duration.ofMillis(399));
    }

    @Test
    default void aKeyIsApartFromTheLockOfTheSameName() {
        LockEngine engine = client();
        new SettlingIdempotencyTemplate(engine).execute(request(), () -> "done");
        assertThat(Fleet.isFree(engine, name())).isTrue();
        await().until(engine::isIdle);
    }

    @Test
    default void inspectionShowsTheHolderAndTheQueue() {
        LockEngine observer = client();
        assertThat(observer.inspect(name()).join().holders()).isEmpty();
        try (LockHandle lock = client().acquire(name())) {
            var waiting = client().acquireAsync(LockRequest.of(name()));
            awaitWaiters(name(), 1);

            Occupancy seen = observer.inspect(name()).join();

            assertThat(seen.holders()).singleElement().satisfies(holder -> {
                assertThat(holder.token()).isEqualTo(lock.fencingToken());
                assertThat(holder.leftMillis()).isBetween(1L, 30_000L);
                assertThat(holder.who())
                        .endsWith("thread " + Thread.currentThread().getName());
            });
            assertThat(seen.queue()).hasSize(1);
            waiting.cancel(false);
        }
    }
}
