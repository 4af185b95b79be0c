package dev.distlock;

import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Holds a lock for each subscription, until it completes, fails or is cancelled. Waiting blocks no thread.
 *
 * <p>The end of the work, and a {@code Mono}'s value, are signalled once the release is done. A loss cancels the work
 * and ends it with {@link LockLostException}, unless it has committed a transaction. Subscriptions inside the work take
 * the same name again at once, so parallel ones are not kept apart from each other.
 */
public interface ReactiveLockTemplate {

    /**
     * The handle of the innermost lock around this subscription, or an {@link IllegalStateException} if there is none.
     */
    static Mono<LockHandle> currentHandle() {
        return Mono.deferContextual(context -> Mono.justOrEmpty(context.<LockHandle>getOrEmpty(LockHandle.class)))
                .switchIfEmpty(
                        Mono.error(
                                () -> new IllegalStateException(
                                        "This subscription is inside no lock. Make "
                                                + "currentHandle() part of the publisher that is locked, and do not subscribe to it yourself.")));
    }

    /** Subscribes to the work under the lock. */
    default <T> Mono<T> execute(LockRequest request, Mono<T> work) {
        return this.<T>defer(request, lock -> work).singleOrEmpty();
    }

    /** Subscribes to the work under the lock. */
    default <T> Flux<T> execute(LockRequest request, Flux<T> work) {
        return defer(request, lock -> work);
    }

    /** Makes the work under the lock too, anew for each subscription. The callback has {@link LockHandle#current()}. */
    <T> Flux<T> defer(LockRequest request, LockCallback<? extends Publisher<T>, ?> callback);
}
