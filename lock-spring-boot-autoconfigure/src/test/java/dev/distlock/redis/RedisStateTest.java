package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.inParallel;
import static dev.distlock.core.Fleet.isFree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.Occupancy;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the locks keep in Redis, and what they ask of it. */
class RedisStateTest {

    private static final String COUNTER = "lock:~distlock:tokens";

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer server = fleet.own(RedisServer.start());
    final RedisCommands<String, String> redis = server.commands();
    final LockEngine client = fleet.client(server.port());

    @Test
    void heldLockIsOneKeyWithATimeToLiveAndOnlyTheCounterStays() {
        client.execute("a", lock -> assertThat(redis.pttl("lock:a")).isBetween(20_000L, 30_000L));

        assertThat(redis.keys("*")).containsExactly(COUNTER);
    }

    @Test
    void keyOfAnotherProgramCountsAsHeldAndIsNeverChanged() {
        redis.set("lock:text", "theirs");
        redis.hset("lock:hash", "their-thread", "1");
        CompletableFuture<LockHandle> waiting = client.acquireAsync(LockRequest.of("hash"));

        assertThat(isFree(client, "text")).isFalse();
        assertThat(isFree(client, "hash")).isFalse();
        assertThat(redis.get("lock:text")).isEqualTo("theirs");
        assertThat(redis.hgetall("lock:hash")).isEqualTo(Map.of("their-thread", "1"));
        assertThat(redis.ttl("lock:hash")).isEqualTo(-1);

        redis.del("lock:hash");
        waiting.join().close();
    }

    @Test
    void tokensRiseAcrossLostData() {
        long before = client.execute("a", LockHandle::fencingToken);
        redis.flushall();

        assertThat(client.acquire("a").fencingToken()).isGreaterThan(before);
    }

    @Test
    void tokensRiseWhenTheClockHasGoneBackEvenIfAHolderNeverReleases() {
        long ahead = client.execute("a", LockHandle::fencingToken)
                + Duration.ofHours(1).toNanos() / 1000;
        redis.set(COUNTER, "" + ahead);
        List<Long> tokens = new ArrayList<>(List.of(ahead));

        inParallel(
                8,
                thread -> IntStream.range(0, 200)
                        .forEach(i -> client.execute("a", lock -> {
                            assertThat(Long.parseLong(redis.get(COUNTER))).isGreaterThanOrEqualTo(lock.fencingToken());
                            return tokens.add(lock.fencingToken());
                        })));

        assertThat(tokens).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void reentryMakesNoRoundTrip() {
        client.execute("a", outer -> {
            long before = scriptCalls();
            IntStream.range(0, 100).forEach(i -> client.execute("a", inner -> i));
            return assertThat(scriptCalls()).isEqualTo(before);
        });
    }

    @Test
    void manyLocalWaitersAreOneInRedisAndPassTheLockAmongThemselves() {
        LockHandle held = fleet.client(server.port()).acquire("a");
        LockRequest request = LockRequest.of("a").waitTime(Duration.ofMinutes(1));
        CompletableFuture<?>[] waiters = IntStream.range(0, 10_000)
                .mapToObj(i -> client.acquireAsync(request).thenAccept(LockHandle::close))
                .toArray(CompletableFuture[]::new);
        await().until(() -> RedisContract.waiters(redis, "a") == 1);
        assertThat(redis.hlen("lock:a")).isEqualTo(3);

        held.close();
        CompletableFuture.allOf(waiters).join();

        assertThat(scriptCalls()).isLessThan(10_000);
    }

    @Test
    void releaseGrantsTheNextProcessDirectly() {
        LockHandle held = client.acquire("a");
        CompletableFuture<LockHandle> waiting = fleet.client(server.port()).acquireAsync(LockRequest.of("a"));
        await().until(() -> RedisContract.waiters(redis, "a") == 1);

        held.close();

        assertThat(isFree(client, "a")).isFalse();
        waiting.join().close();
    }

    @Test
    void operationsThatComeTogetherShareScriptCalls() {
        server.pause();
        List<CompletableFuture<LockHandle>> locks = IntStream.range(0, 1000)
                .mapToObj(i -> client.acquireAsync(LockRequest.of("n" + i)))
                .toList();
        server.resume();
        locks.forEach(CompletableFuture::join);

        assertThat(scriptCalls()).isLessThan(1000);
    }

    @Test
    void releaseIntoAMinimumHoldTellsTheFirstWaiterToAskAgain() {
        LockHandle held = client.acquire(LockRequest.of("a").minHoldTime(Duration.ofSeconds(20)));
        fleet.client(server.port()).acquireAsync(LockRequest.of("a"));
        await().until(() -> RedisContract.waiters(redis, "a") == 1);

        held.close();

        assertThat(redis.info("commandstats")).contains("cmdstat_publish:calls=1,");
    }

    @Test
    void crowdOfHoldersThatExpireOneByOneIsNotSweptForEach() {
        LockRequest lingering = LockRequest.of("a").shared().minHoldTime(Duration.ofSeconds(1));
        long start = System.nanoTime();
        while (Fleet.since(start).toMillis() < 3000) {
            client.acquire(lingering).close();
        }

        assertThat(redis.info("commandstats")).containsPattern("cmdstat_hgetall:calls=1?\\d?\\d,");
    }

    private long scriptCalls() {
        return Pattern.compile("cmdstat_eval(?:sha)?:calls=(\\d+)")
                .matcher(redis.info("commandstats"))
                .results()
                .mapToLong(calls -> Long.parseLong(calls.group(1)))
                .sum();
    }

    @Test
    void inspectionShowsAForeignKeyAsHeld() {
        redis.psetex("lock:foreign", 60_000, "theirs");
        assertThat(client.inspect("foreign").join().holders())
                .singleElement()
                .satisfies(holder -> assertThat(holder.who()).contains("another program"));
    }

    @Test
    void inspectionOfACrowdedLockCountsAllHoldersWithoutReadingThem() {
        LockRequest reading = LockRequest.of("crowd").shared();
        List<CompletableFuture<LockHandle>> readers =
                Stream.generate(() -> client.acquireAsync(reading)).limit(2000).toList();
        readers.forEach(CompletableFuture::join);
        redis.configResetstat();

        Occupancy seen = client.inspect("crowd").join();

        assertThat(seen.holderCount()).isEqualTo(2000);
        assertThat(seen.holders()).hasSize(Occupancy.MOST_LISTED);
        assertThat(redis.info("commandstats")).contains("cmdstat_hscan:calls=1,");
        readers.forEach(reader -> reader.join().close());
    }
}
