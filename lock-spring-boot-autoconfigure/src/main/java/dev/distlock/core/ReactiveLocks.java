package dev.distlock.core;

import dev.distlock.LockCallback;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.ReactiveLockTemplate;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Makes each subscription an {@link AsyncCall}, which those inside it find in the Reactor context. */
record ReactiveLocks(LockEngine engine) implements ReactiveLockTemplate {

    @Override
    public <T> Flux<T> defer(LockRequest request, LockCallback<? extends Publisher<T>, ?> callback) {
        return Flux.deferContextual(context -> {
            ReactiveCommitGuard transaction = Transactions.PRESENT ? ReactiveCommitGuard.find(context) : null;
            AsyncCall outer = context.<AsyncCall>getOrEmpty(AsyncCall.class).orElse(null);
            AsyncCall call = new AsyncCall(engine, request, outer, transaction);
            // By hand, so that a cancel cannot release the lock under work that runs as part of subscribing.
            Publisher<T> work = subscriber -> call.start(() -> {
                if (transaction != null) {
                    transaction.keep(call);
                }
                try {
                    assemble(call, callback).subscribe(subscriber);
                } catch (Throwable fatal) {
                    // Reactor throws errors such as a LinkageError, where here nobody would catch them.
                    subscriber.onError(fatal);
                }
            });
            return Mono.fromFuture(call.grant, true)
                    .flatMapMany(handle -> work)
                    .onErrorResume(failure -> end(call, failure))
                    .concatWith(Mono.defer(() -> end(call, null)))
                    .doFinally(signal -> call.stop());
        });
    }

    /** The thread leaves the lock before it subscribes: signals can run other subscriptions' code on it. */
    private static <T> Flux<T> assemble(AsyncCall call, LockCallback<? extends Publisher<T>, ?> callback) {
        try {
            Flux<T> work = Flux.from(call.inside(callback));
            CompletableFuture<Void> lost = call.failingLoss();
            // A loss only stops the work here. The release reports it.
            return lost.isDone()
                    ? Flux.empty()
                    : work.takeUntilOther(Mono.fromFuture(lost, true)).contextWrite(context -> inside(call, context));
        } catch (Throwable thrown) {
            return Flux.error(thrown);
        }
    }

    private static Context inside(AsyncCall call, Context context) {
        Handle handle = call.grant.join();
        return (handle.settlement() == null ? context.put(LockHandle.class, handle) : context)
                .put(AsyncCall.class, call);
    }

    private static <T> Mono<T> end(AsyncCall call, @Nullable Throwable failure) {
        // Hidden, or Reactor would throw a fatal error again instead of signalling it.
        return Mono.fromFuture(call.end(failure), true)
                .flatMap(error -> Mono.<T>error(error).hide());
    }
}
