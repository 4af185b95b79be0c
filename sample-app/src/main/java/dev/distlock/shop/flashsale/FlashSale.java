package dev.distlock.shop.flashsale;

import dev.distlock.Idempotent;
import dev.distlock.RateLimited;
import dev.distlock.shop.stock.SoldOutException;
import dev.distlock.shop.stock.Stock;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Takes entries quickly, and decides them later at the database's pace. */
@Service
public class FlashSale {

    public enum Outcome {
        WON,
        SOLD_OUT
    }

    private static final Logger log = LoggerFactory.getLogger(FlashSale.class);

    private final EntryQueue queue;
    private final Stock stock;
    private final JdbcClient db;

    FlashSale(EntryQueue queue, Stock stock, JdbcClient db) {
        this.queue = queue;
        this.stock = stock;
        this.db = db;
    }

    /** The limit is each buyer's own, and holds across all instances. */
    @RateLimited(name = "flash-sale", key = "#entry.uid", limit = 5, period = "1m")
    public void enter(Entry entry) {
        // Throws for an unknown product, whose entry could never be decided.
        stock.available(entry.sku());
        queue.add(entry);
    }

    /**
     * A duplicate gets its answer from Redis and never reaches the database. An instance that dies just after the
     * commit leaves no record there, so this runs again: then the table's primary key keeps the first outcome.
     */
    @Idempotent(name = "flash-sale", key = "#entry.uid + ':' + #entry.sku", retention = "1h")
    @Transactional
    public Outcome decide(Entry entry) {
        log.debug("Deciding {}", entry);
        return outcomeOf(entry).orElseGet(() -> sell(entry));
    }

    /** Empty until the entry has been decided. */
    public Optional<Outcome> outcomeOf(Entry entry) {
        return db.sql("select outcome from flash_sale_entries where uid = :uid and sku = :sku")
                .paramSource(entry)
                .query(Outcome.class)
                .optional();
    }

    private Outcome sell(Entry entry) {
        try {
            stock.reserve(entry.sku(), 1, () -> insert(entry, Outcome.WON));
            return Outcome.WON;
        } catch (SoldOutException soldOut) {
            insert(entry, Outcome.SOLD_OUT);
            return Outcome.SOLD_OUT;
        }
    }

    private void insert(Entry entry, Outcome outcome) {
        db.sql("insert into flash_sale_entries (uid, sku, outcome) values (?, ?, ?)")
                .params(entry.uid(), entry.sku(), outcome.name())
                .update();
    }
}
