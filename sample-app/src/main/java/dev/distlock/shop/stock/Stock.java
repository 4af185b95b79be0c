package dev.distlock.shop.stock;

import dev.distlock.DistributedLock;
import dev.distlock.LockHandle;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** How many of each product are left. Both writers name the same lock, so they exclude each other too. */
@Service
public class Stock {

    private final StockTable table;
    private final TransactionTemplate transaction;

    Stock(StockTable table, TransactionTemplate transaction) {
        this.table = table;
        this.transaction = transaction;
    }

    /**
     * Takes the items and records their sale, both or neither. The transaction begins after the stamp has committed.
     * Inside a caller's transaction this is as safe, but a holder that pauses keeps the row from all who follow.
     */
    @DistributedLock(name = "stock", key = "#sku")
    public void reserve(String sku, int quantity, Runnable recordSale) {
        long token = LockHandle.current().fencingToken();
        table.stamp(sku, token);
        int left = leftAfter(sku, quantity);
        transaction.executeWithoutResult(status -> {
            table.write(sku, left, token);
            recordSale.run();
        });
    }

    /** A plain read and then a write. Without the lock, two buyers read the same number and both get the last item. */
    @Transactional
    public void reserveUnlocked(String sku, int quantity, Runnable recordSale) {
        table.writeUnfenced(sku, leftAfter(sku, quantity));
        recordSale.run();
    }

    /** It stamps too, or a paused buyer could still overwrite the new level. */
    @DistributedLock(name = "stock", key = "#sku")
    @Transactional
    public void restock(String sku, int available) {
        long token = LockHandle.current().fencingToken();
        table.addIfMissing(sku);
        table.stamp(sku, token);
        table.write(sku, available, token);
    }

    public int available(String sku) {
        return table.read(sku);
    }

    private int leftAfter(String sku, int quantity) {
        int available = table.read(sku);
        if (available < quantity) {
            throw new SoldOutException(sku, available);
        }
        return available - quantity;
    }
}
