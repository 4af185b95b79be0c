package dev.distlock.shop.stock;

import dev.distlock.harness.ChildJvm;
import dev.distlock.shop.ShopApplication;
import dev.distlock.shop.orders.Cart;
import dev.distlock.shop.orders.Orders;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The shop in a JVM of its own, where a purchase stops between its read and its write. The library's interrupt and its
 * veto of the commit are off, so that nothing but the SQL stands in the way of a late write.
 */
final class Buyer implements AutoCloseable {

    enum Way {
        FENCED,
        INSIDE_A_TRANSACTION,
        CHECKING_ONLY_THE_WRITE
    }

    static final String NAIVE_WRITE =
            "update stock set available = :available, fence = :token where sku = :sku and fence <= :token";

    private static final String HAS_READ = "has read ";
    private static final String ENDED = "ended in ";

    final ChildJvm jvm;
    final long uid;

    Buyer(long uid, String redisUrl, String databaseUrl) {
        this.uid = uid;
        jvm = ChildJvm.start(
                Shop.class,
                "--spring.data.redis.url=" + redisUrl,
                "--spring.datasource.url=" + databaseUrl,
                "--spring.sql.init.mode=never",
                "--distributed-lock.lease-time=2s",
                "--distributed-lock.wait-time=1m",
                "--distributed-lock.interrupt-on-loss=false");
    }

    void beginToBuy(String sku, Way way) {
        jvm.send(way + " " + uid + " " + sku);
    }

    /** How many it has found in stock. */
    int awaitRead() {
        return Integer.parseInt(jvm.awaitLine(HAS_READ).substring(HAS_READ.length()));
    }

    /** Lets it go on to its write, and returns the name of what the purchase returned or threw. */
    String finish() {
        jvm.send("write");
        return jvm.awaitLine(ENDED).substring(ENDED.length());
    }

    @Override
    public void close() {
        jvm.close();
    }

    /** The other JVM's side, all on its main thread. */
    static final class Shop {

        private static final Scanner INPUT = new Scanner(System.in, StandardCharsets.UTF_8);
        private static Way way = Way.FENCED;

        public static void main(String[] args) {
            ApplicationContext shop = new SpringApplicationBuilder(ShopApplication.class, HaltingTable.class)
                    .web(WebApplicationType.NONE)
                    .run(args);
            shop.getBean(ConfigurableTransactionManager.class).setTransactionExecutionListeners(List.of());
            for (long cartId = 1; INPUT.hasNext(); cartId++) {
                way = Way.valueOf(INPUT.next());
                Object outcome = buy(shop, INPUT.nextLong(), new Cart(cartId, INPUT.next(), 1));
                System.out.println(ENDED + outcome.getClass().getSimpleName());
            }
        }

        private static Object buy(ApplicationContext shop, long uid, Cart cart) {
            Orders orders = shop.getBean(Orders.class);
            try {
                return way == Way.INSIDE_A_TRANSACTION
                        ? shop.getBean(TransactionTemplate.class).execute(status -> orders.place(uid, cart))
                        : orders.place(uid, cart);
            } catch (RuntimeException e) {
                return e;
            }
        }
    }

    @Primary
    static class HaltingTable extends StockTable {

        private final JdbcClient db;

        HaltingTable(JdbcClient db) {
            super(db);
            this.db = db;
        }

        @Override
        void stamp(String sku, long token) {
            if (Shop.way != Way.CHECKING_ONLY_THE_WRITE) {
                super.stamp(sku, token);
            }
        }

        @Override
        int read(String sku) {
            int available = super.read(sku);
            System.out.println(HAS_READ + available);
            Shop.INPUT.next();
            return available;
        }

        @Override
        void write(String sku, int available, long token) {
            if (Shop.way != Way.CHECKING_ONLY_THE_WRITE) {
                super.write(sku, available, token);
                return;
            }
            var values = Map.of("sku", sku, "available", available, "token", token);
            if (db.sql(NAIVE_WRITE).params(values).update() == 0) {
                throw new StaleTokenException(sku);
            }
        }
    }
}
