package dev.distlock.core;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.inParallel;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockInterruptedException;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.RateLimitExceededException;
import dev.distlock.RateLimiter;
import dev.distlock.ratelimit.ReservingRateLimiter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every store promises of rate limits. Time is read from the turns, so a slow machine changes no outcome. */
public interface RateContract extends Contract {

    /** The most turns in any window of the period. */
    static int fullestWindow(Collection<Instant> turns, Duration period) {
        List<Instant> sorted = turns.stream().sorted().toList();
        int most = 0;
        for (int first = 0, last = 0; last < sorted.size(); last++) {
            while (!sorted.get(first).plus(period).isAfter(sorted.get(last))) {
                first++;
            }
            most = Math.max(most, last - first + 1);
        }
        return most;
    }

    static long allowedOf(int calls, RateLimiter limiter, RateLimit limit) {
        return Stream.generate(() -> limiter.tryAcquire(limit))
                .limit(calls)
                .filter(RateDecision::allowed)
                .count();
    }

    @Test
    default void applicationsThatCallAtOnceShareOneAllowance() {
        List<RateLimiter> limiters = List.of(limiter(), limiter());
        Queue<Long> allowed = new ConcurrentLinkedQueue<>();

        inParallel(16, thread -> allowed.add(allowedOf(20, limiters.get(thread % 2), hourly(100))));

        assertThat(allowed.stream().mapToLong(Long::longValue).sum()).isEqualTo(100);
    }

    @Test
    default void noWindowIsOverTheLimitAsItSlides() {
        RateLimiter limiter = limiter();
        RateLimit limit = RateLimit.of(name(), 20, ofMillis(50));
        Queue<Instant> turns = new ConcurrentLinkedQueue<>();

        inParallel(4, thread -> {
            while (turns.size() < 120) {
                RateDecision decision = limiter.tryAcquire(limit.waitTime(ofMillis(thread * 5L)));
                if (decision.allowed()) {
                    turns.add(decision.turn());
                }
            }
        });

        assertThat(fullestWindow(turns, limit.period())).isLessThanOrEqualTo(20);
    }

    @Test
    default void eachTurnComesFreeOnePeriodAfterItWasUsed() {
        RateStore store = client().rates();
        RateLimit limit = hourly(3).waitTime(ofDays(1));

        List<Long> turns =
                Stream.generate(() -> store.reserve(limit).join().at()).limit(9).toList();

        for (int i = 3; i < turns.size(); i++) {
            assertThat(turns.get(i) - turns.get(i - 3)).isEqualTo(RateStore.periodMicros(limit));
        }
    }

    @Test
    default void callerWaitsUntilItsTurn() {
        RateLimiter limiter = limiter();
        RateLimit limit = RateLimit.of(name(), 1, ofMillis(200)).waitTime(ofHours(1));
        long start = System.nanoTime();

        RateDecision first = limiter.tryAcquire(limit);
        RateDecision second = limiter.tryAcquire(limit);

        assertThat(second.allowed()).isTrue();
        assertThat(second.retryAfter()).isZero();
        assertThat(second.turn()).isAfterOrEqualTo(first.turn().plus(limit.period()));
        assertThat(Fleet.since(start)).isGreaterThan(ofMillis(195));
    }

    @Test
    default void refusalSaysWhenToComeBackAndUsesNothingUp() {
        RateLimiter limiter = limiter();
        long start = System.nanoTime();
        Instant free = limiter.tryAcquire(hourly(1)).turn().plus(ofHours(1));

        for (Duration waitTime : List.of(Duration.ZERO, Duration.ofMinutes(30), Duration.ZERO)) {
            RateDecision refusal = limiter.tryAcquire(hourly(1).waitTime(waitTime));

            assertThat(refusal.allowed()).isFalse();
            assertThat(refusal.turn()).isEqualTo(free);
            assertThat(refusal.retryAfter())
                    .isBetween(ofHours(1).minus(Fleet.since(start)).minusMillis(5), ofHours(1));
        }
        assertThatExceptionOfType(RateLimitExceededException.class)
                .isThrownBy(() -> limiter.acquire(hourly(1)))
                .withMessageStartingWith("Rate limit '" + name() + "' of 1 in 1h is used up. Come back in ")
                .satisfies(refusal -> assertThat(refusal.getRetryAfter()).isPositive());
    }

    @Test
    default void callerThatComesBackWhenItWasToldIsAllowed() throws InterruptedException {
        RateLimiter limiter = limiter();
        RateLimit limit = RateLimit.of(name(), 2, ofMillis(200));
        RateDecision refusal = await().until(() -> limiter.tryAcquire(limit), decision -> !decision.allowed());

        Thread.sleep(refusal.retryAfter().toMillis() + 1);

        assertThat(limiter.tryAcquire(limit).allowed()).isTrue();
    }

    @Test
    default void interruptEndsTheWaitForATurnWhichStaysUsed() throws Exception {
        RateLimiter limiter = limiter();
        Instant first = limiter.tryAcquire(hourly(1)).turn();
        FutureTask<Boolean> flagged = new FutureTask<>(() -> {
            assertThatThrownBy(() -> limiter.acquire(hourly(1).waitTime(ofDays(1))))
                    .isInstanceOf(LockInterruptedException.class)
                    .hasMessageStartingWith("Rate limit '");
            return Thread.interrupted();
        });
        Thread waiter = new Thread(flagged);
        waiter.start();
        await().until(() -> limiter.tryAcquire(hourly(1)).turn().equals(first.plus(ofHours(2))));

        waiter.interrupt();

        assertThat(flagged.get()).isTrue();
        assertThat(limiter.tryAcquire(hourly(1)).turn()).isEqualTo(first.plus(ofHours(2)));
    }

    @Test
    default void threadThatIsAlreadyInterruptedUsesNoTurn() {
        RateLimiter limiter = limiter();
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> limiter.acquire(hourly(1)))
                .isInstanceOf(LockInterruptedException.class)
                .hasMessageStartingWith("Rate limit '");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(allowedOf(2, limiter, hourly(1))).isEqualTo(1);
    }

    @Test
    default void asynchronousCallerIsAllowedRefusedOrLeftWaitingWithoutBlocking() {
        RateLimiter limiter = limiter();
        limiter.acquireAsync(hourly(1)).join();

        assertThat(limiter.acquireAsync(hourly(1))
                        .handle((done, failure) -> failure)
                        .join())
                .isInstanceOf(RateLimitExceededException.class);
        assertThat(limiter.acquireAsync(hourly(1).waitTime(ofDays(1))).cancel(false))
                .isTrue();
    }

    @Test
    default void whatIsChainedOnATurnMayBlockOnTheLimiter() {
        RateLimiter limiter = limiter();
        RateLimit limit = RateLimit.of(name(), 1, ofMillis(50)).waitTime(ofHours(1));
        long start = System.nanoTime();

        CompletableFuture.allOf(
                        Stream.generate(() -> limiter.acquireAsync(limit).thenRun(() -> limiter.acquire(limit)))
                                .limit(2)
                                .toArray(CompletableFuture[]::new))
                .join();

        assertThat(Fleet.since(start)).isGreaterThan(ofMillis(145));
    }

    @Test
    default void anyTextNamesALimitOfItsOwnApartFromLocks() {
        LockEngine client = client();
        RateLimiter limiter = new ReservingRateLimiter(client);
        List<String> endings = List.of("", "{a}", "{b}", "{}", "}{", "订单🔒", "订单🔑", " 1 2\r\n", "%d*'\"]]", "\0");

        client.execute(
                name(),
                lock -> assertThat(endings)
                        .allSatisfy(ending -> assertThat(
                                        allowedOf(3, limiter, RateLimit.of(name() + ending, 2, ofHours(1))))
                                .isEqualTo(2)));
    }

    @Test
    default void changedLimitCountsTheCallsAlreadyMade() {
        RateLimiter limiter = limiter();
        assertThat(allowedOf(5, limiter, hourly(3))).isEqualTo(3);
        assertThat(allowedOf(5, limiter, hourly(5))).isEqualTo(2);
        Instant sixth = limiter.tryAcquire(hourly(6)).turn();

        RateDecision lowered = limiter.tryAcquire(hourly(1));

        assertThat(lowered.allowed()).isFalse();
        assertThat(lowered.turn()).isEqualTo(sixth.plus(ofHours(1)));
    }

    @Test
    default void raisedLimitDoesNotGiveAReservedTurnAway() {
        RateStore store = client().rates();
        RateLimit patient = hourly(1).waitTime(ofDays(1));
        store.reserve(patient).join();
        long reserved = store.reserve(patient).join().at();

        assertThat(store.reserve(hourly(2)).join().reserved()).isTrue();

        assertThat(store.reserve(patient).join().at()).isEqualTo(reserved + RateStore.periodMicros(patient));
    }

    @Test
    default void oneNameHasAnAllowanceForEachPeriod() {
        RateLimiter limiter = limiter();

        assertThat(allowedOf(5, limiter, hourly(2))).isEqualTo(2);
        assertThat(allowedOf(5, limiter, RateLimit.of(name(), 3, ofDays(1)))).isEqualTo(3);
        assertThat(allowedOf(5, limiter, hourly(2))).isZero();
    }

    @Test
    default void largestLimitPeriodAndWaitAreExactToTheMicrosecond() {
        LockEngine client = client();
        RateStore store = client.rates();
        RateLimiter limiter = new ReservingRateLimiter(client);
        Duration period = ofDays(3650).minusNanos(1000);
        RateLimit limit = RateLimit.of(name(), 1, period).waitTime(ChronoUnit.FOREVER.getDuration());

        Instant first = limiter.tryAcquire(limit).turn();
        assertThat(store.reserve(limit).join().reserved()).isTrue();

        assertThat(limiter.tryAcquire(limit).turn()).isEqualTo(first.plus(period.multipliedBy(2)));
        assertThatThrownBy(() -> limiter.acquire(limit)).isInstanceOf(RateLimitExceededException.class);
        assertThat(allowedOf(20, limiter, hourly(Integer.MAX_VALUE))).isEqualTo(20);
    }

    private RateLimiter limiter() {
        return new ReservingRateLimiter(client());
    }

    private RateLimit hourly(int limit) {
        return RateLimit.of(name(), limit, ofHours(1));
    }
}
