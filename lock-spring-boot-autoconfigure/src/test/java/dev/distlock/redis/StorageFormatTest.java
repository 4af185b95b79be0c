package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.distlock.IdempotencyConflictException;
import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.IdempotentResultException;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.LockStore;
import dev.distlock.core.Occupancy;
import dev.distlock.harness.RedisServer;
import dev.distlock.idempotency.SettlingIdempotencyTemplate;
import dev.distlock.ratelimit.ReservingRateLimiter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Version 1 of docs/storage.md, written by hand as an earlier release would have left it. If one of these fails, mend
 * the library and not the data. Times in the year 2100 stand for "not yet".
 */
class StorageFormatTest {

    record Receipt(Instant paidAt, List<String> items) {}

    private static final Receipt RECEIPT = new Receipt(Instant.parse("2026-01-02T03:04:05Z"), List.of("A17"));
    private static final String RECEIPT_JSON = "{\"paidAt\":\"2026-01-02T03:04:05Z\",\"items\":[\"A17\"]}";

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer server = fleet.own(RedisServer.start());
    final RedisCommands<String, String> redis = server.commands();
    final LockStore store = Fleet.store(server.port(), Fleet.NO_GRACE);
    final LockEngine client = fleet.client(store);
    final IdempotencyTemplate calls = new SettlingIdempotencyTemplate(client);
    final IdempotentRequest<Receipt> payment = IdempotentRequest.of("pay:7", Receipt.class);

    @Test
    void heldLockIsBusyAndShowsItsHolderAndItsQueue() {
        writeLockHeldUntil("4102444800000");

        assertThatExceptionOfType(LockBusyException.class)
                .isThrownBy(() -> client.acquire(once("a")))
                .withMessageContaining("shop (pid 1), thread main");
        Occupancy lock = inspect("a");
        assertThat(lock.holders())
                .extracting(Occupancy.Entry::who, Occupancy.Entry::token)
                .containsExactly(tuple("shop (pid 1), thread main", 1700000000000000L));
        assertThat(lock.queue())
                .extracting(Occupancy.Entry::who)
                .containsExactly("shop (pid 2), thread first", "shop (pid 2), thread second");
    }

    @Test
    void expiredLockGoesToItsFirstWaiterWhoIsToldOnItsChannel() {
        writeLockHeldUntil("1700000030000");
        List<String> news = listenOn("distlock:BBBBBBBBBBBB");

        assertThat(isFree(client, "a")).isFalse();

        Occupancy.Entry holder = inspect("a").holders().get(0);
        assertThat(holder.who()).isEqualTo("shop (pid 2), thread first");
        await().untilAsserted(() -> assertThat(news).containsExactly("8 3 " + holder.token() + ";"));
    }

    @Test
    void lockThatIsOnlyInTheLedgerIsBusyOnAServerThatCanEvict() {
        redis.configSet("maxmemory", "1gb");
        redis.configSet("maxmemory-policy", "volatile-lru");
        redis.hset(
                "lock:~distlock:ledger",
                Map.of(
                        "ledger", "1 1 4102444800000 0",
                        "# lock:a", "1",
                        "1 lock:a", "AAAAAAAAAAAA:5 1 - h 4102444800000 1700000000000000 1700000000000 shop (pid 1)",
                        "AAAAAAAAAAAA:5 lock:a", "1"));

        assertThatExceptionOfType(LockBusyException.class)
                .isThrownBy(() -> fleet.client(server.port()).acquire(once("a")))
                .withMessageContaining("shop (pid 1)");
    }

    @Test
    void tokensGoOnFromTheCounter() {
        redis.set("lock:~distlock:tokens", "4102444800000000");

        long token = client.execute("a", LockHandle::fencingToken);

        assertThat(token).isEqualTo(4102444800000001L);
    }

    @Test
    void recordWithNoFingerprintAnswersAnyDuplicate() {
        redis.set("lock:~distlock:once:pay:7", "distlock 1 - " + RECEIPT_JSON);

        assertThat(duplicate(payment)).isEqualTo(RECEIPT);
        assertThat(duplicate(payment.fingerprint("A17"))).isEqualTo(RECEIPT);
    }

    @Test
    void recordWithAFingerprintAnswersOnlyTheSameArguments() {
        // The SHA-256 of {"quantity":2,"sku":"A17"}.
        redis.set(
                "lock:~distlock:once:pay:7", "distlock 1 V+XuT3yUTvSFppW81pLPvEf+nc3KMnGWjGlIf3qayNo= " + RECEIPT_JSON);

        assertThat(duplicate(payment.fingerprint(Map.of("sku", "A17", "quantity", 2))))
                .isEqualTo(RECEIPT);
        assertThatExceptionOfType(IdempotencyConflictException.class)
                .isThrownBy(() -> duplicate(payment.fingerprint(Map.of("sku", "A17", "quantity", 3))));
    }

    @Test
    void recordOfAResultThatWasNotStoredFailsTheDuplicate() {
        redis.set("lock:~distlock:once:pay:7", "distlock 1 - !");

        assertThatExceptionOfType(IdempotentResultException.class)
                .isThrownBy(() -> duplicate(payment))
                .withMessageContaining("could not be stored");
    }

    @Test
    void fullRateListHasRoomAPeriodAfterItsOldestTurn() {
        redis.rpush("lock:~distlock:rate:60000000:api", "4102444800000000", "4102444805000000");

        RateDecision decision =
                new ReservingRateLimiter(client).tryAcquire(RateLimit.of("api", 2, Duration.ofMinutes(1)));

        assertThat(decision.allowed()).isFalse();
        assertThat(decision.turn()).isEqualTo("2100-01-01T00:01:00Z");
    }

    private void writeLockHeldUntil(String expiry) {
        redis.hset(
                "lock:a",
                Map.of(
                        "mode", "1 1 1 " + expiry + " 4102444800000 BBBBBBBBBBBB:8 BBBBBBBBBBBB:9 AAAAAAAAAAAA:5",
                        "AAAAAAAAAAAA:5", "h " + expiry + " 1700000000000000 1700000000000 shop (pid 1), thread main",
                        "BBBBBBBBBBBB:8", "w 4102444800000 1 600000 3 1700000001000 shop (pid 2), thread first",
                        "BBBBBBBBBBBB:9", "w 4102444800000 1 600000 1 1700000002000 shop (pid 2), thread second",
                        ">BBBBBBBBBBBB:8", "BBBBBBBBBBBB:9",
                        "<BBBBBBBBBBBB:9", "BBBBBBBBBBBB:8"));
    }

    private Occupancy inspect(String name) {
        return store.inspect(name).orTimeout(20, TimeUnit.SECONDS).join();
    }

    private List<String> listenOn(String channel) {
        List<String> news = new CopyOnWriteArrayList<>();
        var connection = fleet.own(RedisClient.create(server.url())).connectPubSub();
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String from, String message) {
                news.add(message);
            }
        });
        connection.sync().subscribe(channel);
        return news;
    }

    private Receipt duplicate(IdempotentRequest<Receipt> request) {
        return calls.execute(request, () -> {
            throw new AssertionError("The work ran again.");
        });
    }
}
