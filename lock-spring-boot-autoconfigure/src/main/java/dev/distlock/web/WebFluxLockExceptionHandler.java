package dev.distlock.web;

import org.springframework.core.Ordered;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/** Gives a status to a lock's exception that nothing in a WebFlux application has handled, and passes it on. */
public final class WebFluxLockExceptionHandler implements WebExceptionHandler, Ordered {

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        ResponseStatusException error = exchange.getResponse().isCommitted() ? null : HttpErrors.replacing(failure);
        return Mono.error(error != null ? error : failure);
    }

    /**
     * That of Boot's error page, which takes everything, so an application's own handlers have -2 or less. With no number
     * between them, this one comes first by being registered first.
     */
    @Override
    public int getOrder() {
        return -1;
    }
}
