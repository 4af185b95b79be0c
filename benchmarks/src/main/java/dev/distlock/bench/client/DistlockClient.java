package dev.distlock.bench.client;

import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import java.util.List;
import java.util.function.Function;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** The starter in a Boot application that sets only where Redis is. */
public final class DistlockClient implements Client {

    private final LockTemplate locks;
    private final Limits limits;

    public DistlockClient(Endpoint endpoint, Class<?>... beans) {
        var context = application(properties(endpoint).toArray(String[]::new))
                .sources(beans)
                .run();
        locks = context.getBean(LockTemplate.class);
        RateLimiter limiter = context.getBean(RateLimiter.class);
        limits = new Limits((name, calls) -> {
            RateLimit limit = RateLimit.of(name, calls, Limits.PERIOD);
            return () -> limiter.tryAcquire(limit).allowed();
        });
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
        };
    }

    private Guard locking(Function<Claim, LockRequest> request) {
        return (claim, body) -> locks.execute(request.apply(claim), lock -> {
            body.run();
            return claim;
        });
    }

    private static List<String> properties(Endpoint endpoint) {
        return switch (endpoint.deployment()) {
            case STANDALONE, REPLICATED -> List.of("spring.data.redis.url=" + endpoint.url());
            case CLUSTER -> List.of("spring.data.redis.cluster.nodes=" + String.join(",", endpoint.addresses()));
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
