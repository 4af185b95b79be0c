package dev.distlock.idempotency;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.LockTemplate;
import dev.distlock.core.LockEngine;
import dev.distlock.core.Settled;
import dev.distlock.core.Settlement;
import dev.distlock.core.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Runs a first call under a lock on its key, and gives a duplicate the record that it finds there instead. */
public final class SettlingIdempotencyTemplate implements IdempotencyTemplate {

    private final LockTemplate keys;

    public SettlingIdempotencyTemplate(LockEngine engine) {
        this.keys = engine.settling();
    }

    @Override
    public <T, X extends Throwable> T execute(IdempotentRequest<T> request, Work<T, X> work) throws X {
        Recorder<T> recorder = new Recorder<>(request);
        try {
            return keys.<T, X>execute(request.getClaim(), key -> {
                Settlement settlement = Settlement.begin(key);
                try {
                    T result = work.run();
                    recorder.record(result, settlement);
                    return result;
                } finally {
                    settlement.end();
                }
            });
        } catch (Settled settled) {
            return recorder.read(settled);
        }
    }

    @Override
    public <T> CompletableFuture<T> executeAsync(
            IdempotentRequest<T> request, Work<? extends CompletionStage<T>, ?> work) {
        Recorder<T> recorder = new Recorder<>(request);
        CompletableFuture<T> run = keys.executeAsync(request.getClaim(), key -> {
            Settlement settlement = Settlement.begin(key);
            return start(work).whenComplete((result, failure) -> {
                if (failure == null) {
                    recorder.record(result, settlement);
                }
                settlement.end();
            });
        });
        CompletableFuture<T> result = new CompletableFuture<>();
        run.exceptionallyCompose(
                        failure -> failure instanceof Settled settled ? completedFuture(recorder.read(settled)) : run)
                .whenComplete((value, failure) -> {
                    if (failure == null) {
                        result.complete(value);
                    } else {
                        result.completeExceptionally(StoreException.unwrap(failure));
                    }
                });
        result.whenComplete((value, failure) -> run.cancel(false));
        return result;
    }

    @Override
    public Reactive reactive() {
        return new ReactiveCalls(keys);
    }

    private static <T> CompletionStage<T> start(Work<? extends CompletionStage<T>, ?> work) {
        try {
            return requireNonNull(work.run(), "The work returned no stage. Return a completed one for no result.");
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }
}
