package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockTemplate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** The work is over when the returned stage completes. */
record FutureResult(Class<?> value) implements ResultKind {

    @Override
    public @Nullable Object run(Call call, Guard.Source guards, LockTemplate locks) throws Throwable {
        Guard guard = guards.guard(call, locks);
        if (guard == null) {
            return call.body().proceed();
        }
        Call.Body body = call.forAnyThread().body();
        CompletableFuture<Object> locked = guard.aroundStage(() -> stage(body.proceed()));
        CompletableFuture<Object> result = locked.exceptionallyCompose(failure ->
                failure instanceof LockBusyException busy ? started(() -> stage(guard.resultInstead(busy))) : locked);
        // A dependent future does not pass a cancel on by itself, and the wait must end with it.
        result.whenComplete((ignored, failure) -> locked.cancel(false));
        return result;
    }

    @Override
    public ResolvableType valueIn(ResolvableType declared) {
        return declared.getGeneric();
    }

    @Override
    public Object nothing() {
        return CompletableFuture.completedFuture(BusyPolicy.nothing(value));
    }

    @SuppressWarnings("unchecked") // Only read from.
    static CompletionStage<Object> stage(@Nullable Object returned) {
        return returned == null ? CompletableFuture.completedFuture(null) : (CompletionStage<Object>) returned;
    }

    static CompletionStage<Object> started(Guard.Start<CompletionStage<Object>> work) {
        try {
            return work.run();
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }
}
