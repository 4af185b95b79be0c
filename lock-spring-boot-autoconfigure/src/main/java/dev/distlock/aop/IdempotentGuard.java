package dev.distlock.aop;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.Idempotent;
import dev.distlock.IdempotentRequest;
import dev.distlock.idempotency.ResultTypes;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import reactor.core.publisher.Flux;

/** Runs a call's work unless its key has a result already. */
record IdempotentGuard(IdempotencyTemplate calls, IdempotentRequest<Object> request) implements Guard {

    /**
     * @param result the type of what the work gives, which throws {@link IllegalArgumentException} if it cannot be kept
     */
    static Source parse(
            Idempotent once, Attributes attributes, Supplier<Type> result, Supplier<IdempotencyTemplate> calls) {
        LockedMethod method = attributes.method;
        if (once.key().isEmpty()) {
            attributes.findings.add(
                    method, "key is empty, so all calls would be duplicates. Write it like #message.id.");
        }
        String name = Objects.requireNonNullElse(attributes.name(once.name()), method.toString());
        Function<Call, String> key = attributes.oneName(name, once.key());
        Predicate<Call> condition = attributes.condition(once.condition());
        Function<Call, Object> fingerprint = attributes.value("fingerprint", once.fingerprint());
        UnaryOperator<IdempotentRequest<Object>> retention =
                time(attributes, "retention", once.retention(), IdempotentRequest::retention);
        UnaryOperator<IdempotentRequest<Object>> wait =
                time(attributes, "waitTime", once.waitTime(), IdempotentRequest::waitTime);
        UnaryOperator<IdempotentRequest<Object>> lease =
                time(attributes, "leaseTime", once.leaseTime(), IdempotentRequest::leaseTime);
        attributes.findings.check(method, () -> ResultTypes.check(result.get()));
        attributes.findings.throwIfAny();
        ParameterizedTypeReference<Object> type = ParameterizedTypeReference.forType(result.get());
        return (call, locks) -> {
            if (!condition.test(call)) {
                return null;
            }
            IdempotentRequest<Object> request = retention.apply(wait.apply(
                    lease.apply(IdempotentRequest.of(key.apply(call), type).tag(name))));
            return new IdempotentGuard(
                    calls.get(), fingerprint == null ? request : request.fingerprint(fingerprint.apply(call)));
        };
    }

    private static UnaryOperator<IdempotentRequest<Object>> time(
            Attributes attributes,
            String attribute,
            String text,
            BiFunction<IdempotentRequest<Object>, Duration, IdempotentRequest<Object>> setter) {
        Duration valid = attributes.duration(attribute, text, time -> {
            var unused = setter.apply(IdempotentRequest.of("trial", Object.class), time);
            return time;
        });
        return request -> valid == null ? request : setter.apply(request, valid);
    }

    @Override
    @SuppressWarnings("NullAway") // It does not read the nullness of a type argument.
    public @Nullable Object around(Call.Body work) throws Throwable {
        return calls.execute(request, work::proceed);
    }

    @Override
    public CompletableFuture<Object> aroundStage(Start<CompletionStage<Object>> work) {
        return calls.executeAsync(request, work::run);
    }

    @Override
    public Flux<Object> aroundStream(Start<Flux<Object>> work) {
        return calls.reactive()
                .execute(request, StreamResult.deferred(work).singleOrEmpty())
                .flux();
    }
}
