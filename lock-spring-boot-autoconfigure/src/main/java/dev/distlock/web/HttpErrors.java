package dev.distlock.web;

import dev.distlock.IdempotencyConflictException;
import dev.distlock.LockBusyException;
import dev.distlock.LockException;
import dev.distlock.LockUnavailableException;
import dev.distlock.RateLimitExceededException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.server.ResponseStatusException;

/** Decides what a client is told of a lock's failure. */
final class HttpErrors {

    private static final Log log = LogFactory.getLog(HttpErrors.class);

    /** Causes can form a circle. */
    private static final int DEEPEST = 32;

    private HttpErrors() {}

    /**
     * Null for a failure that is not a lock's, or has a status already. The result has no cause, because an error page
     * may print the whole stack trace, which names the key and the holder. Only the log gets those.
     */
    static @Nullable ResponseStatusException replacing(Throwable thrown) {
        if (thrown instanceof ErrorResponse
                || AnnotatedElementUtils.hasAnnotation(thrown.getClass(), ResponseStatus.class)) {
            return null;
        }
        List<Throwable> chain = Stream.<Throwable>iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST)
                .toList();
        Throwable failure = chain.stream()
                .filter(LockException.class::isInstance)
                .findFirst()
                .orElse(thrown);
        if (failure instanceof LockBusyException) {
            log.debug("A request found its lock busy.", failure);
            return new ResponseStatusException(HttpStatus.CONFLICT, "The resource is busy. Try again later.");
        }
        if (failure instanceof RateLimitExceededException refusal) {
            log.debug("A request was over its rate limit.", failure);
            return new TooManyRequests(refusal.getRetryAfter());
        }
        if (failure instanceof IdempotencyConflictException) {
            log.debug("A request reused an idempotency key.", failure);
            return new ResponseStatusException(
                    HttpStatusCode.valueOf(422), "The idempotency key has been used for another request.");
        }
        if (failure instanceof LockUnavailableException) {
            log.warn("A request was refused. " + failure.getMessage());
            return new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE, "The service is unavailable. Try again later.");
        }
        // A loss is attached to the exception of the body that it interrupted.
        if (failure instanceof LockException
                || chain.stream()
                        .flatMap(each -> Stream.of(each.getSuppressed()))
                        .anyMatch(LockException.class::isInstance)) {
            log.error("A request failed.", failure);
            return new ResponseStatusException(HttpStatus.INTERNAL_SERVER_ERROR, "The request was not completed.");
        }
        return null;
    }

    private static final class TooManyRequests extends ResponseStatusException {

        private static final long serialVersionUID = 1L;

        private final long seconds;

        TooManyRequests(Duration retryAfter) {
            super(HttpStatus.TOO_MANY_REQUESTS, "Too many requests. Try again later.");
            this.seconds = Math.max(1, retryAfter.plusNanos(999_999_999).toSeconds());
        }

        @Override
        public HttpHeaders getHeaders() {
            HttpHeaders headers = new HttpHeaders();
            headers.set(HttpHeaders.RETRY_AFTER, Long.toString(seconds));
            return headers;
        }
    }
}
