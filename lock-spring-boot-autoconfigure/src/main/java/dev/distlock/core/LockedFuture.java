package dev.distlock.core;

import dev.distlock.LockCallback;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The caller's view of a stage that runs under a lock. Cancelling it never reaches that stage, which would then look
 * finished while its work ran on.
 */
final class LockedFuture<T extends @Nullable Object> {

    private final AsyncCall call;
    private final CompletableFuture<T> result = new CompletableFuture<>();

    LockedFuture(AsyncCall call) {
        this.call = call;
    }

    CompletableFuture<T> run(LockCallback<? extends CompletionStage<T>, ?> callback) {
        result.whenComplete((value, failure) -> call.giveUp());
        call.grant.whenComplete((handle, refusal) -> {
            if (refusal != null) {
                finish(null, refusal);
            } else {
                call.start(() -> start(callback));
            }
        });
        return result;
    }

    private void start(LockCallback<? extends CompletionStage<T>, ?> callback) {
        try {
            call.inside(callback).whenComplete(this::finish);
        } catch (Throwable thrown) {
            finish(null, thrown);
        }
    }

    private void finish(@Nullable T value, @Nullable Throwable failure) {
        call.end(failure).thenAccept(told -> {
            if (told != null) {
                result.completeExceptionally(told);
            } else {
                result.complete(value);
            }
        });
    }
}
