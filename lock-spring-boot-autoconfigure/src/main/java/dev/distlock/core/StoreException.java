package dev.distlock.core;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A store did not answer, or refused. The message gives the cause and the cure. */
public final class StoreException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final boolean passing;

    /** A passing failure, such as a failover, is worth waiting out; any other needs someone to act. */
    public StoreException(String message, boolean passing, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.passing = passing;
    }

    public static StoreException closed() {
        return new StoreException("the application has shut down.", false, null);
    }

    /** The failure of a store's future, out of the wrapper that a dependent stage puts on it. */
    public static StoreException of(Throwable failure) {
        Throwable cause = unwrap(failure);
        return cause instanceof StoreException known ? known : new StoreException(cause.toString(), false, cause);
    }

    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    public boolean isPassing() {
        return passing;
    }
}
