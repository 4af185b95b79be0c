package dev.distlock.shop.stock;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The database refused a write, because the lock has passed to another. Answers 409: a retry is safe. */
class StaleTokenException extends ResponseStatusException {

    StaleTokenException(String sku) {
        super(HttpStatus.CONFLICT, "The stock of " + sku + " has passed to a later request. Try again.");
    }
}
