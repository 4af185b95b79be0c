package dev.distlock.shop.flashsale;

import java.util.Map;
import java.util.Objects;

/** A buyer's bid for one item. A buyer has one entry for a product, however often it is sent. */
public record Entry(long uid, String sku) {

    static Entry of(Map<String, String> fields) {
        return new Entry(Long.parseLong(fields.get("uid")), Objects.requireNonNull(fields.get("sku")));
    }

    Map<String, String> fields() {
        return Map.of("uid", Long.toString(uid), "sku", sku);
    }
}
