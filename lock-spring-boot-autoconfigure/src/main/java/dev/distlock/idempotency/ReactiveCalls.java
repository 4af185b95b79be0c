package dev.distlock.idempotency;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.LockTemplate;
import dev.distlock.core.Settled;
import dev.distlock.core.Settlement;
import reactor.core.publisher.Mono;

/** Makes each subscription an idempotent call. */
record ReactiveCalls(LockTemplate keys) implements IdempotencyTemplate.Reactive {

    @Override
    public <T> Mono<T> execute(IdempotentRequest<T> request, Mono<T> work) {
        Recorder<T> recorder = new Recorder<>(request);
        return keys.reactive()
                .<T>defer(request.getClaim(), key -> {
                    Settlement settlement = Settlement.begin(key);
                    return work.doOnSuccess(result -> recorder.record(result, settlement))
                            .doOnTerminate(settlement::end)
                            .doOnCancel(settlement::end);
                })
                .singleOrEmpty()
                .onErrorResume(Settled.class, settled -> Mono.justOrEmpty(recorder.read(settled)));
    }
}
