package dev.distlock.shop.demo;

import dev.distlock.harness.RedisServer;
import dev.distlock.shop.ShopInstance;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** What {@code scripts/demo} runs: the same rush on two shops, first without the locks and then with them. */
public final class Demo {

    private static final int BUYERS = 1_000;
    private static final int ITEMS = 100;
    private static final String ROW = "%-10s %5s %9s %5s %8s   %s%n";

    private final List<URI> shops;
    private final Database database;

    private Demo(List<URI> shops, Database database) {
        this.shops = shops;
        this.database = database;
    }

    public static void main(String[] args) throws SQLException {
        int sold = startAndRun();
        if (sold != ITEMS) {
            System.err.printf("%nFAILED: with the locks the shops sold %d of %d items.%n", sold, ITEMS);
            System.exit(1);
        }
        System.out.printf("%nWith the locks the shops sold exactly %d.%n", sold);
    }

    private static int startAndRun() throws SQLException {
        System.out.println("Starting Redis, a database and two instances of the shop, one of them AOT-processed...");
        try (RedisServer redis = RedisServer.start();
                Database database = new Database();
                ShopInstance first = new ShopInstance(redis, database.url(), /* aheadOfTime= */ false);
                ShopInstance second = new ShopInstance(redis, database.url(), /* aheadOfTime= */ true)) {
            return new Demo(List.of(first.awaitAddress(), second.awaitAddress()), database).compare();
        }
    }

    /** Returns how many the locked run sold. */
    private int compare() {
        System.out.printf("%n%,d buyers at once after %d items, at %s%n%n", BUYERS, ITEMS, shops);
        System.out.printf(ROW, "", "sold", "oversold", "left", "time", "answers (200 bought, 410 sold out)");
        run("unlocked", Sale.UNLOCKED);
        return run("locked", Sale.LOCKED);
    }

    private int run(String name, String pathOfUid) {
        String sku = name + "-item";
        Sale sale = new Sale(shops, sku);
        sale.stock(ITEMS);

        long start = System.nanoTime();
        Map<Integer, Long> answers = sale.rush(BUYERS, pathOfUid);
        String time = "%.1f s".formatted((System.nanoTime() - start) / 1e9);

        int sold = database.sold(sku);
        System.out.printf(ROW, name, sold, Math.max(0, sold - ITEMS), database.left(sku), time, answers);
        return sold;
    }
}
