package dev.distlock.shop.supplier;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Stands in for another company's API, so that the shop needs none to run: slow, and it refuses a fourth call. */
@Component
class SupplierApi {

    private static final Duration LATENCY = Duration.ofMillis(200);

    private final Semaphore lines = new Semaphore(3);

    Quote quote(String sku) {
        if (!lines.tryAcquire()) {
            throw new ResponseStatusException(HttpStatus.BAD_GATEWAY, "The supplier refused: too many calls at once.");
        }
        try {
            Thread.sleep(LATENCY.toMillis());
            return new Quote(UUID.randomUUID(), sku);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The call to the supplier was interrupted", e);
        } finally {
            lines.release();
        }
    }
}
