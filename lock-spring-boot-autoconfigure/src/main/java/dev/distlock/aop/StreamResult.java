package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.LockBusyException;
import dev.distlock.LockTemplate;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The work is a subscription. Each one evaluates the key, takes the lock and calls the method anew, since a scheduled
 * or retried method is called once and subscribed to many times.
 */
record StreamResult(ReactiveAdapter adapter, Supplier<@Nullable Object> skipped) implements ResultKind {

    static ResultKind of(ReactiveAdapter adapter) {
        return new StreamResult(
                adapter, () -> adapter.supportsEmpty() ? null : BusyPolicy.nothing(adapter.getReactiveType()));
    }

    /** Spring has a suspending function proceed as a {@code Mono}, or as a {@code Flux} if it returns a flow. */
    static ResultKind suspending(Method method, Class<?> type) {
        boolean flow = type.getName().equals("kotlinx.coroutines.flow.Flow");
        if (!flow && ResultKind.isAsync(type)) {
            throw new IllegalArgumentException("It suspends and returns a " + type.getSimpleName()
                    + ", whose work could outlive the lock. Await that in the function, or do not suspend.");
        }
        boolean unit = type.getName().equals("kotlin.Unit");
        ReactiveAdapter adapter =
                ReactiveAdapterRegistry.getSharedInstance().getAdapter(flow ? Flux.class : Mono.class);
        return new StreamResult(
                requireNonNull(adapter),
                () -> flow || unit || new MethodParameter(method, -1).isOptional()
                        ? null
                        : Mono.justOrEmpty(BusyPolicy.nothing(type)));
    }

    @Override
    public @Nullable Object run(Call call, List<LockClause> clauses, LockTemplate locks) {
        Call repeatable = call.forAnyThread();
        Flux<Object> work = Flux.defer(() -> subscription(new Attempt(clauses, repeatable), locks));
        // Unlike next(), this waits for the end of the stream, which comes after the release.
        return adapter.fromPublisher(adapter.isMultiValue() ? work : work.singleOrEmpty());
    }

    @Override
    public @Nullable Object nothing() {
        return skipped.get();
    }

    private Flux<Object> subscription(Attempt attempt, LockTemplate locks) {
        if (attempt.request == null) {
            return stream(attempt::proceed);
        }
        return locks.reactive()
                .<Object>defer(attempt.request, lock -> publisher(attempt.proceed()))
                .onErrorResume(LockBusyException.class, busy -> stream(() -> attempt.resultInstead(busy)));
    }

    private Flux<Object> stream(Call.Body body) {
        try {
            return publisher(body.proceed());
        } catch (Throwable thrown) {
            return Flux.error(thrown);
        }
    }

    private Flux<Object> publisher(@Nullable Object returned) {
        return returned == null ? Flux.empty() : Flux.from(adapter.toPublisher(returned));
    }
}
