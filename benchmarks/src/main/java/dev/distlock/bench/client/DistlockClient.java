package dev.distlock.bench.client;

import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.util.List;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** The starter in a Boot application that sets only where Redis is. */
public final class DistlockClient implements Client {

    private final LockTemplate locks;

    public DistlockClient(Endpoint endpoint) {
        locks = application(properties(endpoint).toArray(String[]::new)).run().getBean(LockTemplate.class);
    }

    public static SpringApplicationBuilder application(String... properties) {
        return new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(properties);
    }

    @Override
    public Guard guard(Primitive primitive) {
        return (claim, body) -> locks.execute(request(primitive, claim), lock -> {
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

    private static LockRequest request(Primitive primitive, Claim claim) {
        return switch (primitive) {
            case EXCLUSIVE -> LockRequest.of(claim.name());
            case FAIR -> LockRequest.of(claim.name()).fair();
            case READ_WRITE -> claim.reads() ? LockRequest.of(claim.name()).shared() : LockRequest.of(claim.name());
            case SEMAPHORE -> LockRequest.of(claim.name()).permits(primitive.permits);
            case MULTI -> LockRequest.of(claim.names());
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
