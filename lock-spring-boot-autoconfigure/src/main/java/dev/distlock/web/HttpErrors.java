package dev.distlock.web;

import dev.distlock.LockBusyException;
import dev.distlock.LockException;
import dev.distlock.LockUnavailableException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Decides what a client is told of a lock's failure. */
final class HttpErrors {

    private static final Log log = LogFactory.getLog(HttpErrors.class);

    private HttpErrors() {}

    /**
     * Null for a failure that is not a lock's. The result has no cause, because an error page may print the whole stack
     * trace, which names the key and the holder. Only the log gets those.
     */
    static @Nullable ResponseStatusException replacing(@Nullable Throwable failure) {
        if (failure instanceof CompletionException || failure instanceof ExecutionException) {
            return replacing(failure.getCause());
        }
        if (failure instanceof LockBusyException) {
            log.debug("A request found its lock busy.", failure);
            return new ResponseStatusException(HttpStatus.CONFLICT, "The resource is busy. Try again later.");
        }
        if (failure instanceof LockUnavailableException) {
            log.warn("A request was refused. " + failure.getMessage());
            return new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE, "The service is unavailable. Try again later.");
        }
        if (failure instanceof LockException) {
            log.error("A request failed.", failure);
            return new ResponseStatusException(HttpStatus.INTERNAL_SERVER_ERROR, "The request was not completed.");
        }
        return null;
    }
}
