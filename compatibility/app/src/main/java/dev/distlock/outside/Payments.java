package dev.distlock.outside;

import dev.distlock.Idempotent;
import dev.distlock.RateLimited;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Service;

/** The annotated methods that are not locks. */
@Service
public class Payments {

    public record Receipt(Instant paidAt, List<Stock.Item> items) {}

    @Idempotent(key = "#id")
    public Receipt pay(String id, String sku) {
        return new Receipt(Instant.now(), List.of(new Stock.Item(sku)));
    }

    @RateLimited(key = "#id", limit = 1, period = "1h")
    public void remind(String id) {}
}
