package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.RateLimit;
import dev.distlock.RateLimited;
import dev.distlock.RateLimiter;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Starts a call's work at its turn. */
record RateGuard(RateLimiter limiter, RateLimit limit) implements Guard {

    static Source parse(RateLimited limited, Attributes attributes, Supplier<RateLimiter> limiter) {
        String tag = Objects.requireNonNullElse(attributes.name(limited.name()), attributes.method.qualifiedName());
        Function<Call, String> name = attributes.oneName(tag, limited.key());
        Predicate<Call> condition = attributes.condition(limited.condition());
        RateLimit trial = RateLimit.of("trial", 1, Duration.ofSeconds(1));
        attributes.read(
                "limit",
                String.valueOf(limited.limit()),
                text -> RateLimit.of("trial", limited.limit(), trial.period()));
        RateLimit period = attributes.duration(
                "period", limited.period().isEmpty() ? " " : limited.period(), time -> RateLimit.of("trial", 1, time));
        RateLimit wait = attributes.duration("waitTime", limited.waitTime(), trial::waitTime);
        attributes.findings.throwIfAny();
        Duration window = requireNonNull(period).period();
        Duration waitTime = Objects.requireNonNullElse(wait, trial).waitTime();
        return (call, locks) -> condition.test(call)
                ? new RateGuard(limiter.get(), new RateLimit(name.apply(call), limited.limit(), window, waitTime, tag))
                : null;
    }

    @Override
    public @Nullable Object around(Call.Body work) throws Throwable {
        limiter.acquire(limit);
        return work.proceed();
    }

    @Override
    public CompletableFuture<Object> aroundStage(Start<CompletionStage<Object>> work) {
        return limiter.acquireAsync(limit).thenCompose(turn -> FutureResult.started(work));
    }

    @Override
    public Flux<Object> aroundStream(Start<Flux<Object>> work) {
        return Mono.fromFuture(limiter.acquireAsync(limit)).thenMany(StreamResult.deferred(work));
    }
}
