package dev.distlock.bench.client;

import java.util.concurrent.CompletionStage;

/** A guard that blocks no thread, so that one thread can keep many cycles in flight. */
public interface AsyncGuard extends Guard {

    /** Completes once the release is done. */
    CompletionStage<?> start(Claim claim, Runnable body);

    @Override
    default void run(Claim claim, Runnable body) {
        start(claim, body).toCompletableFuture().join();
    }
}
