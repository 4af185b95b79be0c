package dev.distlock.bench.client;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.LockRegistry;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import reactor.core.publisher.Mono;

/** The starter in a Boot application that sets only where Redis is. */
public final class DistlockClient implements Client {

    private final LockTemplate locks;
    private final Limits limits;
    private final LockRegistry registry;
    private final AnnotatedService service;
    private final AsyncGuard asyncLimits;
    private final IdempotentCalls idempotent;

    public DistlockClient(Endpoint endpoint, Class<?>... beans) {
        var context = application(properties(endpoint).toArray(String[]::new))
                .sources(AnnotatedService.class)
                .sources(beans)
                .run();
        locks = context.getBean(LockTemplate.class);
        RateLimiter limiter = context.getBean(RateLimiter.class);
        limits = new Limits((name, calls) -> {
            RateLimit limit = RateLimit.of(name, calls, Limits.PERIOD);
            return () -> limiter.tryAcquire(limit).allowed();
        });
        asyncLimits = Limits.async(name -> {
            RateLimit limit = RateLimit.of(name, Limits.HIGH, Limits.PERIOD);
            return () -> limiter.acquireAsync(limit).thenApply(allowed -> true);
        });
        registry = context.getBean(LockRegistry.class);
        service = context.getBean(AnnotatedService.class);
        IdempotencyTemplate once = context.getBean(IdempotencyTemplate.class);
        idempotent = new IdempotentCalls((key, work) -> once.execute(key, String.class, work::get));
    }

    public static SpringApplicationBuilder application(String... properties) {
        return new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties);
    }

    @Override
    public Guard guard(Primitive primitive) {
        return switch (primitive) {
            case EXCLUSIVE -> locking(claim -> LockRequest.of(claim.name()));
            case FAIR -> locking(claim -> LockRequest.of(claim.name()).fair());
            case READ_WRITE ->
                locking(claim -> claim.reads() ? LockRequest.of(claim.name()).shared() : LockRequest.of(claim.name()));
            case SEMAPHORE -> locking(claim -> LockRequest.of(claim.name()).permits(primitive.permits));
            case MULTI -> locking(claim -> LockRequest.of(claim.names()));
            case LIMIT, LOW_LIMIT -> limits.guard(primitive);
            case ANNOTATED -> (claim, body) -> service.locked(claim.name(), body);
            case JDK_LOCK -> Guard.of(claim -> registry.obtain(claim.name()));
            case ASYNC -> (AsyncGuard) this::lockAsync;
            case REACTIVE -> (AsyncGuard) this::lockReactively;
            case ANNOTATED_LIMIT -> (claim, body) -> service.limited(claim.name(), body);
            case ASYNC_LIMIT -> asyncLimits;
            case FIRST_CALL -> idempotent::first;
            case DUPLICATE_CALL -> idempotent::duplicate;
        };
    }

    private CompletionStage<?> lockAsync(Claim claim, Runnable body) {
        return locks.executeAsync(LockRequest.of(claim.name()), lock -> {
            body.run();
            return CompletableFuture.completedFuture(claim);
        });
    }

    private CompletionStage<?> lockReactively(Claim claim, Runnable body) {
        return locks.reactive()
                .execute(LockRequest.of(claim.name()), Mono.fromRunnable(body))
                .toFuture();
    }

    private Guard locking(Function<Claim, LockRequest> request) {
        return (claim, body) -> locks.execute(request.apply(claim), lock -> {
            body.run();
            return claim;
        });
    }

    private static List<String> properties(Endpoint endpoint) {
        return switch (endpoint.deployment()) {
            case STANDALONE, EVICTING, REPLICATED -> List.of("spring.data.redis.url=" + endpoint.url());
            case CLUSTER, CLUSTER_OF_ONE ->
                List.of("spring.data.redis.cluster.nodes=" + String.join(",", endpoint.addresses()));
            case REDLOCK ->
                List.of(
                        "distributed-lock.backend=redlock",
                        "distributed-lock.redlock.nodes=" + String.join(",", endpoint.urls()));
        };
    }

    /** lock4j shares the class path, and has no part in this application. */
    @EnableAutoConfiguration(
            excludeName = {
                "com.baomidou.lock.spring.boot.autoconfigure.LockAutoConfiguration",
                "com.baomidou.lock.spring.boot.autoconfigure.RedisTemplateLockAutoConfiguration"
            })
    static class Application {}
}
