package dev.distlock.shop.supplier;

import dev.distlock.DistributedLock;
import org.springframework.stereotype.Service;

/** The shop's only way to the supplier, which keeps all instances together within its limit. */
@Service
public class Supplier {

    private final SupplierApi api;

    Supplier(SupplierApi api) {
        this.api = api;
    }

    /** A fourth caller waits, for as long as application.yml says. The permit of an instance that dies comes back. */
    @DistributedLock(name = "supplier", permits = 3)
    public Quote quote(String sku) {
        return api.quote(sku);
    }
}
