package dev.distlock.core;

import dev.distlock.LockUnavailableException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A store did not answer, or refused. The message gives the cause and the cure. */
public final class StoreException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final boolean passing;
    private final boolean sent;

    /** A passing failure, such as a failover, is worth waiting out; any other needs someone to act. */
    public StoreException(String message, boolean passing, @Nullable Throwable cause) {
        this(message, passing, true, cause);
    }

    private StoreException(String message, boolean passing, boolean sent, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.passing = passing;
        this.sent = sent;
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

    /** The same failure, of a request that is known to have reached no server. */
    public StoreException unsent() {
        return new StoreException(String.valueOf(getMessage()), passing, false, getCause());
    }

    public boolean wasSent() {
        return sent;
    }

    LockUnavailableException forLock(String name) {
        return new LockUnavailableException(name, "was not taken: " + getMessage(), this);
    }

    public static StoreException shuttingDown() {
        return new StoreException("the application is shutting down.", false, false, null);
    }
}
