package dev.distlock.shop.stock;

import dev.distlock.LockHandle;
import dev.distlock.harness.ChildJvm;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Keeps the buyer of a slow product between its read and its write, so that a signal can find it there. */
@Primary
public class SlowStockTable extends StockTable {

    /** What the SKU of a slow product begins with. */
    public static final String SLOW = "last-item-";

    private static final String HAS_READ = "has read ";

    public record Reading(int available, long token) {}

    private final Scanner parent = new Scanner(System.in, StandardCharsets.UTF_8);

    SlowStockTable(JdbcClient db) {
        super(db);
    }

    public static Reading awaitRead(ChildJvm shop) {
        Scanner line = new Scanner(shop.awaitLine(HAS_READ)).skip(HAS_READ);
        return new Reading(line.nextInt(), line.nextLong());
    }

    public static void letWrite(ChildJvm shop) {
        shop.send("write");
    }

    @Override
    int read(String sku) {
        int available = super.read(sku);
        if (sku.startsWith(SLOW)) {
            System.out.println(HAS_READ + available + " " + LockHandle.current().fencingToken());
            parent.next();
        }
        return available;
    }
}
