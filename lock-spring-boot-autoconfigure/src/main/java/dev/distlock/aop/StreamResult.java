package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.LockBusyException;
import dev.distlock.LockTemplate;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The work is a subscription. Each one evaluates the key, takes the lock and calls the method anew, since a scheduled
 * or retried method is called once and subscribed to many times.
 */
record StreamResult(ReactiveAdapter adapter, boolean suspends, Supplier<@Nullable Object> skipped)
        implements ResultKind {

    static ResultKind of(ReactiveAdapter adapter) {
        return new StreamResult(
                adapter, false, () -> adapter.supportsEmpty() ? null : BusyPolicy.nothing(adapter.getReactiveType()));
    }

    /** Spring has a suspending function proceed as a {@code Mono}, or as a {@code Flux} if it returns a flow. */
    static ResultKind suspending(Method method, Class<?> type) {
        boolean flow = type.getName().equals("kotlinx.coroutines.flow.Flow");
        if (!flow && ReturnTypes.isAsync(type)) {
            throw new IllegalArgumentException("It suspends and returns a " + type.getSimpleName()
                    + ", whose work could outlive the lock. Await that in the function, or do not suspend.");
        }
        boolean unit = type.getName().equals("kotlin.Unit");
        ReactiveAdapter adapter =
                ReactiveAdapterRegistry.getSharedInstance().getAdapter(flow ? Flux.class : Mono.class);
        return new StreamResult(
                requireNonNull(adapter),
                true,
                () -> flow || unit || new MethodParameter(method, -1).isOptional()
                        ? null
                        : Mono.justOrEmpty(BusyPolicy.nothing(type)));
    }

    @Override
    public @Nullable Object run(Call call, Guard.Source guards, LockTemplate locks) {
        Call repeatable = call.forAnyThread();
        Flux<Object> work = Flux.defer(() -> subscription(repeatable.body(), guards.guard(repeatable, locks)));
        // Unlike next(), this waits for the end of the stream, which comes after the release.
        return adapter.fromPublisher(adapter.isMultiValue() ? work : work.singleOrEmpty());
    }

    @Override
    public @Nullable Object nothing() {
        return skipped.get();
    }

    @Override
    public ResolvableType valueIn(ResolvableType declared) {
        if (adapter.isMultiValue()) {
            throw new IllegalArgumentException(
                    "It returns a stream of many values, which is no result to keep for duplicates. Return a Mono of a list.");
        }
        if (adapter.isNoValue() || declared.toClass().getName().equals("kotlin.Unit")) {
            return ResolvableType.forClass(Void.class);
        }
        return suspends ? declared : declared.getGeneric();
    }

    /** Starts the work when it is subscribed to. */
    static Flux<Object> deferred(Guard.Start<Flux<Object>> work) {
        return Flux.defer(() -> {
            try {
                return work.run();
            } catch (Throwable thrown) {
                return Flux.error(thrown);
            }
        });
    }

    private Flux<Object> subscription(Call.Body body, @Nullable Guard guard) {
        Guard.Start<Flux<Object>> work = () -> publisher(body.proceed());
        if (guard == null) {
            return deferred(work);
        }
        return guard.aroundStream(work)
                .onErrorResume(LockBusyException.class, busy -> deferred(() -> publisher(guard.resultInstead(busy))));
    }

    private Flux<Object> publisher(@Nullable Object returned) {
        return returned == null ? Flux.empty() : Flux.from(adapter.toPublisher(returned));
    }
}
