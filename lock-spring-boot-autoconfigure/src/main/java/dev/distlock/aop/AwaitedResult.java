package dev.distlock.aop;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The future of an {@code @Async} method. Its body belongs on the executor, where Spring waits for it anyway. */
record AwaitedResult(Class<?> value) implements BlockingResult {

    /** An interrupt, from a cancel or a loss, does not stop work on other threads, so it does not end the wait. */
    @Override
    public @Nullable Object settle(@Nullable Object returned, Guard held) throws Throwable {
        boolean interrupted = false;
        try {
            while (returned instanceof Future<?> future) {
                try {
                    return future.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw Objects.requireNonNullElse(e.getCause(), e);
                }
            }
            return returned;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public Object declared(@Nullable Object result) {
        return CompletableFuture.completedFuture(result);
    }

    @Override
    public ResolvableType valueIn(ResolvableType declared) {
        return declared.getGeneric();
    }

    @Override
    public Object nothing() {
        return new FutureResult(value).nothing();
    }
}
