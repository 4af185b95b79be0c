package dev.distlock.shop.stock;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The stock's SQL. A row takes writes only from the last holder to stamp it; docs/fencing.md says why. */
@Repository
class StockTable {

    static final String STAMP = "update stock set fence = :token where sku = :sku and fence <= :token";
    static final String READ = "select available from stock where sku = :sku";
    static final String WRITE = "update stock set available = :available where sku = :sku and fence = :token";

    private final JdbcClient db;

    StockTable(JdbcClient db) {
        this.db = db;
    }

    /** Shuts out every earlier holder. After a later holder's stamp it does nothing, and the write is refused. */
    void stamp(String sku, long token) {
        db.sql(STAMP).param("sku", sku).param("token", token).update();
    }

    int read(String sku) {
        return db.sql(READ)
                .param("sku", sku)
                .query(Integer.class)
                .optional()
                .orElseThrow(() -> new UnknownProductException(sku));
    }

    void write(String sku, int available, long token) {
        int rows = db.sql(WRITE)
                .param("sku", sku)
                .param("available", available)
                .param("token", token)
                .update();
        if (rows == 0) {
            throw new StaleTokenException(sku);
        }
    }

    void writeUnfenced(String sku, int available) {
        db.sql("update stock set available = ? where sku = ?")
                .params(available, sku)
                .update();
    }

    void addIfMissing(String sku) {
        db.sql(
                        "insert into stock (sku, available) select :sku, 0 where not exists (select 1 from stock where sku = :sku)")
                .param("sku", sku)
                .update();
    }
}
