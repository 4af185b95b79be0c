package dev.distlock.shop.stock;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

class UnknownProductException extends ResponseStatusException {

    UnknownProductException(String sku) {
        super(HttpStatus.NOT_FOUND, "The shop has no product " + sku + ".");
    }
}
