package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockTemplate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The work is over when the returned stage completes. */
record FutureResult(Class<?> value) implements ResultKind {

    @Override
    public @Nullable Object run(Call call, List<LockClause> clauses, LockTemplate locks) throws Throwable {
        Attempt attempt = new Attempt(clauses, call.forAnyThread());
        if (attempt.request == null) {
            return attempt.proceed();
        }
        CompletableFuture<Object> locked = locks.executeAsync(attempt.request, lock -> stage(attempt.proceed()));
        CompletableFuture<Object> result = locked.exceptionallyCompose(
                failure -> failure instanceof LockBusyException busy ? instead(attempt, busy) : locked);
        // A dependent future does not pass a cancel on by itself, and the wait must end with it.
        result.whenComplete((ignored, failure) -> locked.cancel(false));
        return result;
    }

    @Override
    public Object nothing() {
        return CompletableFuture.completedFuture(BusyPolicy.nothing(value));
    }

    @SuppressWarnings("unchecked") // Only read from.
    static CompletionStage<Object> stage(@Nullable Object returned) {
        return returned == null ? CompletableFuture.completedFuture(null) : (CompletionStage<Object>) returned;
    }

    private static CompletionStage<Object> instead(Attempt attempt, LockBusyException busy) {
        try {
            return stage(attempt.resultInstead(busy));
        } catch (Throwable thrown) {
            return CompletableFuture.failedFuture(thrown);
        }
    }
}
