package dev.distlock.shop.stock;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Answers 410 and not 409, so that a client can tell it from a busy lock, which is worth a retry. */
public class SoldOutException extends ResponseStatusException {

    SoldOutException(String sku, int available) {
        super(HttpStatus.GONE, "Not enough of " + sku + ": " + available + " left.");
    }
}
