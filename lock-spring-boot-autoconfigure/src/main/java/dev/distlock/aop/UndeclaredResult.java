package dev.distlock.aop;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A method that is declared to return {@code Object}, so that only its result shows whether its work is over. */
final class UndeclaredResult implements BlockingResult {

    @Override
    public @Nullable Object settle(@Nullable Object returned, Guard held) {
        if (returned == null
                || !ReturnTypes.isAsync(returned.getClass())
                || (returned instanceof Future<?> future && future.isDone())) {
            return returned;
        }
        if (returned instanceof CompletionStage<?> running) {
            // This thread is still inside the lock, so the stage takes over the same hold.
            return held.aroundStage(() -> FutureResult.stage(running));
        }
        throw new IllegalStateException("A locked method returned a "
                + returned.getClass().getSimpleName() + " as Object, and its work would outlive the lock. "
                + "Declare CompletableFuture, Mono or Flux as the return type.");
    }

    @Override
    public @Nullable Object nothing() {
        return BusyPolicy.nothing(Object.class);
    }
}
