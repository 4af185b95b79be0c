package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockTemplate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** What one kind of annotation does around one try at a call, for each way in which work can end. */
interface Guard {

    @Nullable
    Object around(Call.Body work) throws Throwable;

    CompletableFuture<Object> aroundStage(Start<CompletionStage<Object>> work);

    Flux<Object> aroundStream(Start<Flux<Object>> work);

    /** What the method returns for a call that ended so. */
    default @Nullable Object resultInstead(LockBusyException busy) throws Throwable {
        throw busy;
    }

    /** Begins asynchronous work. */
    interface Start<T> {
        T run() throws Throwable;
    }

    /** Evaluates a method's annotations for a call. */
    interface Source {
        /** Null if no condition holds. */
        @Nullable
        Guard guard(Call call, LockTemplate locks);
    }
}
