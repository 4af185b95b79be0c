package dev.distlock.shop.stock;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Answers 410, so that a client knows that a retry will not help. */
public class SoldOutException extends ResponseStatusException {

    SoldOutException(String sku, int available) {
        super(HttpStatus.GONE, "Not enough of " + sku + ": " + available + " left.");
    }
}
