package dev.distlock.shop.stock;

import dev.distlock.DistributedLock;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** How many of each product are left. Both writers name the same lock, so they exclude each other too. */
@Service
public class Stock {

    private final JdbcClient db;

    Stock(JdbcClient db) {
        this.db = db;
    }

    /** Inside a caller's transaction the lock is kept until that has ended, so the next buyer reads this write. */
    @DistributedLock(name = "stock", key = "#sku")
    @Transactional
    public void reserve(String sku, int quantity) {
        reserveUnlocked(sku, quantity);
    }

    /** A plain read and then a write. Without the lock, two buyers read the same number and both get the last item. */
    @Transactional
    public void reserveUnlocked(String sku, int quantity) {
        int available = available(sku);
        if (available < quantity) {
            throw new SoldOutException(sku, available);
        }
        update(sku, available - quantity);
    }

    @DistributedLock(name = "stock", key = "#sku")
    @Transactional
    public void restock(String sku, int available) {
        if (!update(sku, available)) {
            db.sql("insert into stock (sku, available) values (?, ?)")
                    .params(sku, available)
                    .update();
        }
    }

    public int available(String sku) {
        return db.sql("select available from stock where sku = ?")
                .param(sku)
                .query(Integer.class)
                .optional()
                .orElseThrow(() -> new UnknownProductException(sku));
    }

    private boolean update(String sku, int available) {
        int rows = db.sql("update stock set available = ? where sku = ?")
                .params(available, sku)
                .update();
        return rows > 0;
    }
}
