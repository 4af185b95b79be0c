package dev.distlock.shop.flashsale;

import static dev.distlock.harness.RedisDeployment.await;
import static dev.distlock.shop.flashsale.EntryQueue.GROUP;
import static dev.distlock.shop.flashsale.EntryQueue.STREAM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.harness.PostgresServer;
import dev.distlock.harness.RedisServer;
import dev.distlock.shop.ShopInstance;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Two shops on PostgreSQL work through a queue that has every entry three times, and one of them is killed. */
class RedeliveryTest {

    private static final int ENTRIES = 10_000;
    private static final int COPIES = 3;
    private static final int PRODUCTS = 100;

    /** Copies are shuffled among so few entries that both shops often have the same one at once. */
    private static final int NEIGHBOURS = 250;

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @AutoClose
    static final RedisServer redis = RedisServer.start();

    @AutoClose
    static final PostgresServer postgres = PostgresServer.start();

    @AutoClose
    private final SingleConnectionDataSource database = new SingleConnectionDataSource(postgres.url(), true);

    @AutoClose
    private final RedisClient client = RedisClient.create(redis.url());

    private final JdbcClient db = JdbcClient.create(database);

    @Test
    void everyEntryTakesEffectOnceThoughAConsumerIsKilledMidway() {
        stockPlentyOfEverything();
        try (ShopInstance victim = shop("victim");
                ShopInstance survivor = shop("survivor")) {
            victim.awaitAddress();
            survivor.awaitAddress();
            enqueueCopies();

            await().atMost(PATIENCE).until(() -> won() >= ENTRIES / 2);
            await().until(() -> killIfAtWork(victim));
            long wonAtTheKill = won();
            long abandoned = unfinishedBy("victim");
            await().atMost(PATIENCE).until(() -> redis.commands().xlen(STREAM) == 0);

            System.out.printf(
                    "Killed at %d entries with %d messages unfinished; the body ran %d + %d times%n",
                    wonAtTheKill, abandoned, runsIn(victim), runsIn(survivor));
            assertThat(won()).isEqualTo(ENTRIES);
            assertThat(number("select sum(" + ENTRIES + " - available) from stock"))
                    .isEqualTo(ENTRIES);
            assertThat(redis.commands().xpending(STREAM, GROUP).getCount()).isZero();
            // The primary key alone would pass all of the above. A shop decides one entry at a time, so one may repeat.
            assertThat(runsIn(victim) + runsIn(survivor)).isBetween((long) ENTRIES, ENTRIES + 1L);
        }
    }

    private void stockPlentyOfEverything() {
        new ResourceDatabasePopulator(new ClassPathResource("schema.sql")).execute(database);
        db.sql("insert into stock (sku, available) select 'item-' || n, ? from generate_series(0, ?) n")
                .params(ENTRIES, PRODUCTS - 1)
                .update();
    }

    private static ShopInstance shop(String name) {
        return new ShopInstance(
                redis,
                postgres.url(),
                /* aheadOfTime= */ false,
                "--shop.flash-sale.consumer=" + name,
                "--shop.flash-sale.pause=10ms",
                "--shop.flash-sale.take-over-after=5s",
                "--distributed-lock.lease-time=5s",
                "--logging.level." + FlashSale.class.getPackageName() + "=debug",
                "--logging.pattern.console=%m%n");
    }

    private void enqueueCopies() {
        RedisAsyncCommands<String, String> pipeline = client.connect().async();
        Random random = new Random(1);
        for (int first = 0; first < ENTRIES; first += NEIGHBOURS) {
            List<Entry> copies = new ArrayList<>();
            for (int uid = first; uid < first + NEIGHBOURS; uid++) {
                copies.addAll(Collections.nCopies(COPIES, new Entry(uid, "item-" + uid % PRODUCTS)));
            }
            Collections.shuffle(copies, random);
            CompletableFuture.allOf(copies.stream()
                            .map(entry -> pipeline.xadd(STREAM, entry.fields()).toCompletableFuture())
                            .toArray(CompletableFuture[]::new))
                    .join();
        }
    }

    /** Frozen while it is looked at, so that it dies with messages that the other must take over. */
    private static boolean killIfAtWork(ShopInstance victim) {
        victim.jvm().pause();
        if (unfinishedBy("victim") == 0) {
            victim.jvm().resume();
            return false;
        }
        victim.jvm().kill();
        return true;
    }

    private static long unfinishedBy(String consumer) {
        return redis.commands()
                .xpending(STREAM, GROUP)
                .getConsumerMessageCount()
                .getOrDefault(consumer, 0L);
    }

    /** The body's first step is a line in the log, which neither a rollback nor a kill takes back. */
    private static long runsIn(ShopInstance shop) {
        return shop.jvm()
                .output()
                .lines()
                .filter(line -> line.startsWith("Deciding "))
                .count();
    }

    private long won() {
        return number("select count(*) from flash_sale_entries where outcome = 'WON'");
    }

    private long number(String query) {
        return db.sql(query).query(Long.class).single();
    }
}
