package dev.distlock.ratelimit;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.RateContract.allowedOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.distlock.LockUnavailableException;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.RateContract;
import dev.distlock.core.RateStore;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.KillArgs;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;

/** What rate limits keep in Redis, and what they do when it fails. */
class RedisRatesTest {

    private static final RateLimit HOURLY = RateLimit.of("a", 5, ofHours(1));

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer server = fleet.own(RedisServer.start());
    final RedisCommands<String, String> redis = server.commands();
    final LockEngine client = fleet.client(server.port());
    final RateStore store = client.rates();
    final RateLimiter limiter = new ReservingRateLimiter(client);

    @Test
    void idleLimitLeavesNothingBehind() {
        limiter.acquire(RateLimit.of("a", 5, ofMillis(100)));

        await().until(() -> redis.keys("*").isEmpty());
    }

    @Test
    void keyLastsForAPeriodAfterItsLatestTurn() {
        reserve(6, HOURLY.waitTime(ofDays(1)));
        limiter.acquire(RateLimit.of("a", 100, ofHours(1)));

        assertThat(ofMillis(redis.pttl(keyOf(HOURLY))))
                .isBetween(Duration.ofMinutes(115), ofHours(2).plusSeconds(1));
    }

    @Test
    void keyHoldsNoMoreTurnsThanItsLimitHoweverManyWait() {
        reserve(1000, HOURLY.waitTime(ofDays(365)));
        assertThat(redis.llen(keyOf(HOURLY))).isEqualTo(5);

        reserve(1000, RateLimit.of("a", 2, ofHours(1)).waitTime(ofDays(365)));
        assertThat(redis.llen(keyOf(HOURLY))).isEqualTo(5);
    }

    @Test
    void spentTurnsAreShedAndLiveOnesKept() {
        RateLimit limit = RateLimit.of("a", 5000, ofHours(1));
        redis.rpush(keyOf(limit), Collections.nCopies(2000, "1").toArray(String[]::new));

        assertThat(allowedOf(100, limiter, limit)).isEqualTo(100);

        assertThat(redis.lrange(keyOf(limit), 0, -1))
                .hasSizeLessThan(200)
                .filteredOn(turn -> !turn.equals("1"))
                .hasSize(100);
    }

    @Test
    void callsThatComeTogetherEachGetTheirOwnTurnInOrder() {
        RateLimit limit = HOURLY.waitTime(Duration.ofMinutes(150));
        List<CompletableFuture<RateStore.Turn>> calls =
                Stream.generate(() -> store.reserve(limit)).limit(1000).toList();

        List<Instant> turns = calls.stream()
                .map(CompletableFuture::join)
                .filter(RateStore.Turn::reserved)
                .map(turn -> Instant.EPOCH.plus(turn.at(), ChronoUnit.MICROS))
                .toList();
        assertThat(turns).hasSize(15).isSorted();
        assertThat(RateContract.fullestWindow(turns, limit.period())).isEqualTo(5);
        assertThat(redis.llen(keyOf(limit))).isEqualTo(5);
    }

    @Test
    void callsInOneRequestGetTheTurnsThatTheyWouldOneByOne() {
        String script = RedisScript.of(new ClassPathResource("dev/distlock/redis/rates.lua"))
                .getScriptAsString();
        long period = MICROSECONDS.convert(ofHours(1));
        long start = store.reserve(HOURLY).join().now();
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed * 7919L);
            int calls = 1 + random.nextInt(64);
            int limit = 1 + random.nextInt(random.nextBoolean() ? 6 : 80);
            String terms = limit + " " + period + " " + random.nextInt(5) * period / 2;
            // Spent, live and future turns, and more or fewer of them than the limit.
            String[] earlier = random.longs(
                            random.nextInt(2 * limit), start - 2 * period, start + random.nextInt(2) * period)
                    .sorted()
                    .mapToObj(Long::toString)
                    .toArray(String[]::new);
            String grouped = "grouped:" + seed;
            String single = "single:" + seed;
            if (earlier.length > 0) {
                redis.rpush(grouped, earlier);
                redis.rpush(single, earlier);
            }
            // One run of the script, so that both lists see the same time.
            List<String> keys = new ArrayList<>(List.of(grouped));
            List<String> arguments = new ArrayList<>(List.of(terms, "" + calls));
            for (int call = 0; call < calls; call++) {
                keys.add(single);
                arguments.addAll(List.of(terms, "1"));
            }

            List<List<Long>> replies = redis.eval(
                    script, ScriptOutputType.MULTI, keys.toArray(String[]::new), arguments.toArray(String[]::new));

            assertThat(turnsOf(replies.get(0), calls))
                    .as("seed %d", seed)
                    .isEqualTo(replies.stream()
                            .skip(1)
                            .map(reply -> turnsOf(reply, 1).get(0))
                            .toList());
            long spentBy = replies.get(0).get(0) - period;
            assertThat(liveTurns(grouped, limit, spentBy))
                    .as("seed %d", seed)
                    .isEqualTo(liveTurns(single, limit, spentBy));
            assertThat(redis.pttl(grouped)).as("seed %d", seed).isCloseTo(redis.pttl(single), within(30_000L));
        }
    }

    @Test
    void refusalIsNotRepeatedOnceTheTurnIsWithinTheWaitTime() {
        for (int i = 0; i < 10; i++) {
            RateLimit limit = RateLimit.of("b" + i, 1, ofHours(1)).waitTime(Duration.ofMinutes(1));
            // The next turn comes within the wait time in 20 ms, which is sooner than a refusal is forgotten.
            long listed = store.reserve(limit).join().at()
                    - MICROSECONDS.convert(Duration.ofMinutes(59).minusMillis(20));
            redis.lset(keyOf(limit), 0, "" + listed);

            assertThat(Stream.generate(() -> store.reserve(limit).join())
                            .takeWhile(turn -> !turn.reserved())
                            .mapToLong(turn -> turn.at() - turn.now())
                            .min()
                            .orElse(Long.MAX_VALUE))
                    .isGreaterThan(MICROSECONDS.convert(limit.waitTime()));
        }
    }

    @Test
    void spentLimitRefusesWithoutRedisButSoonSeesItsKeyDeleted() {
        assertThat(allowedOf(1000, limiter, HOURLY)).isEqualTo(5);
        assertThat(redis.info("commandstats")).containsPattern("cmdstat_evalsha:calls=[1-4]?\\d?\\d,");

        redis.del(keyOf(HOURLY));
        await().until(() -> limiter.tryAcquire(HOURLY).allowed());
    }

    @Test
    void clockThatHasGoneBackRefusesNobodyWhileThereIsRoom() {
        long ahead = store.reserve(HOURLY).join().at() + 60_000_000;
        redis.lset(keyOf(HOURLY), 0, "" + ahead);

        assertThat(allowedOf(10, limiter, HOURLY)).isEqualTo(4);
    }

    @Test
    void flushedScriptIsLoadedAgainAndCountsEachCallOnce() {
        limiter.acquire(HOURLY);
        redis.scriptFlush();

        assertThat(allowedOf(10, limiter, HOURLY)).isEqualTo(4);
    }

    @Test
    void keyOfAnotherProgramFailsOnlyItsOwnLimitAndIsNeverChanged() {
        RateLimit text = RateLimit.of("text", 5, ofHours(1)).waitTime(ofDays(1));
        RateLimit list = RateLimit.of("list", 5, ofHours(1)).waitTime(ofDays(1));
        redis.set(keyOf(text), "theirs");
        redis.rpush(keyOf(list), "theirs");

        List<CompletableFuture<Void>> calls =
                Stream.of(text, list, HOURLY).map(limiter::acquireAsync).toList();

        assertThat(calls.subList(0, 2))
                .allSatisfy(call -> assertThatThrownBy(call::join).hasCauseInstanceOf(LockUnavailableException.class));
        calls.get(2).join();
        assertThat(redis.get(keyOf(text))).isEqualTo("theirs");
        assertThat(redis.lrange(keyOf(list), 0, -1)).containsExactly("theirs");
        assertThat(redis.ttl(keyOf(list))).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "true, 1500", "false, 0", "false, 500"})
    void outageFailsTheCallWithinTwoSecondsOfItsWaitTime(boolean silent, long waitMillis) {
        limiter.acquire(HOURLY);
        if (silent) {
            server.pause();
        } else {
            server.kill();
        }
        long start = System.nanoTime();

        assertThatThrownBy(() -> limiter.acquire(HOURLY.waitTime(ofMillis(waitMillis))))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageStartingWith("Rate limit 'a' could not be checked: ")
                .hasMessageContaining(server.address());

        assertThat(Fleet.since(start)).isLessThan(ofMillis(waitMillis + 2000));
    }

    @Test
    void callerSitsOutALostConnection() {
        limiter.acquire(HOURLY);
        redis.clientKill(KillArgs.Builder.typeNormal());

        assertThat(limiter.tryAcquire(HOURLY.waitTime(Duration.ofMinutes(1))).allowed())
                .isTrue();
    }

    @Test
    void restartForgetsTheWindow() {
        assertThat(allowedOf(6, limiter, HOURLY)).isEqualTo(5);

        server.restart();

        await().ignoreException(LockUnavailableException.class)
                .until(() -> limiter.tryAcquire(HOURLY).allowed());
    }

    private void reserve(int calls, RateLimit limit) {
        assertThat(Stream.generate(() -> store.reserve(limit)).limit(calls).toList())
                .allMatch(turn -> turn.join().reserved());
    }

    private static List<Long> turnsOf(List<Long> reply, int calls) {
        List<Long> turns = new ArrayList<>(Collections.nCopies(reply.get(1).intValue(), reply.get(0)));
        turns.addAll(reply.subList(2, reply.size()));
        turns.addAll(Collections.nCopies(calls - turns.size(), turns.get(turns.size() - 1)));
        return turns;
    }

    private List<Long> liveTurns(String key, int limit, long spentBy) {
        return redis.lrange(key, -limit, -1).stream()
                .map(Long::valueOf)
                .filter(turn -> turn > spentBy)
                .toList();
    }

    private static String keyOf(RateLimit limit) {
        return "lock:" + RateStore.nameOf(limit);
    }
}
