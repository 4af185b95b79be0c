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
        if (error == null) {
            return Mono.error(failure);
        }
        // Boot's error page takes the status from the exception, but not its headers.
        error.getHeaders().toSingleValueMap().forEach(exchange.getResponse().getHeaders()::set);
        return Mono.error(error);
    }

    /**
     * That of Boot's error page, which takes everything, so an application's own handlers have -2 or less. With no
     * number between them, this one comes first by being registered first.
     */
    @Override
    public int getOrder() {
        return -1;
    }
}
