package dev.distlock.core;

import dev.distlock.LockInterruptedException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/** Lets a caller that may block wait for the engine's answer about a lock. */
public final class Replies {

    private Replies() {}

    public static <T> T await(CompletableFuture<T> reply, String name) {
        return await(reply, interrupt -> new LockInterruptedException(name, interrupt));
    }

    public static <T> T await(
            CompletableFuture<T> reply, Function<InterruptedException, LockInterruptedException> interrupted) {
        try {
            Parking.await(reply, true);
            return reply.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted.apply(e);
        } catch (ExecutionException e) {
            // It was made on one of the library's threads, whose stack says nothing.
            throw (RuntimeException) Objects.requireNonNull(e.getCause()).fillInStackTrace();
        }
    }
}
