package dev.distlock.core;

import dev.distlock.LockInterruptedException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Lets a caller that may block wait for the engine's answer about a lock. */
public final class Replies {

    private Replies() {}

    public static <T> T await(CompletableFuture<T> reply, String name) {
        try {
            Parking.await(reply, true);
            return reply.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LockInterruptedException(name, e);
        } catch (ExecutionException e) {
            // It was made on one of the library's threads, whose stack says nothing.
            throw (RuntimeException) Objects.requireNonNull(e.getCause()).fillInStackTrace();
        }
    }
}
