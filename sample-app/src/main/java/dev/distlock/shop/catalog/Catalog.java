package dev.distlock.shop.catalog;

import dev.distlock.shop.supplier.Quote;
import dev.distlock.shop.supplier.Supplier;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** What a product's page shows. Many visitors look at the same one, and the supplier is slow. */
@Service
public class Catalog {

    private final Supplier supplier;

    Catalog(Supplier supplier) {
        this.supplier = supplier;
    }

    /** Spring's {@code sync} stops at the edge of one JVM; {@link CacheConfiguration} extends it to the fleet. */
    @Cacheable(cacheNames = "quotes", sync = true)
    public Quote quote(String sku) {
        return supplier.quote(sku);
    }
}
