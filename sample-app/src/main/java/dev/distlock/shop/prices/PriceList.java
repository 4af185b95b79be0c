package dev.distlock.shop.prices;

import dev.distlock.DistributedLock;
import dev.distlock.LockMode;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

/** What each product costs, in cents. The reader and the writer take the two sides of one name. */
@Service
public class PriceList {

    private final JdbcClient db;

    PriceList(JdbcClient db) {
        this.db = db;
    }

    /** Any number of these run at once. Each reads price by price, so a new list must not arrive half way. */
    @DistributedLock(name = "price-list", mode = LockMode.SHARED)
    public long total(List<String> skus) {
        return skus.stream().mapToLong(this::price).sum();
    }

    /** Waits for the readers that are inside. Those that come later wait for it, so it is never starved. */
    @DistributedLock(name = "price-list")
    @Transactional
    public void publish(Map<String, Integer> centsBySku) {
        db.sql("delete from prices").update();
        centsBySku.forEach((sku, cents) -> db.sql("insert into prices (sku, cents) values (?, ?)")
                .params(sku, cents)
                .update());
    }

    private int price(String sku) {
        return db.sql("select cents from prices where sku = ?")
                .param(sku)
                .query(Integer.class)
                .optional()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, sku + " has no price."));
    }
}
