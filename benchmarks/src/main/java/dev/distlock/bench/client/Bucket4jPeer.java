package dev.distlock.bench.client;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.distributed.proxy.optimization.Optimization;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Bucket4j on one Lettuce connection, with idle buckets expiring. */
public final class Bucket4jPeer implements Client {

    private final ProxyManager<byte[]> buckets;
    private final String prefix;
    private final Optimization optimization;
    private final Limits limits = new Limits(this::limiter);

    private Bucket4jPeer(String url, String prefix, Optimization optimization) {
        this.buckets = Bucket4jLettuce.casBasedBuilder(RedisClient.create(url))
                .expirationAfterWrite(
                        ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(Duration.ofMinutes(10)))
                .build();
        this.prefix = prefix;
        this.optimization = optimization;
    }

    public static Client plain(String url) {
        return new Bucket4jPeer(url, "bucket4j:", Optimization.NONE_OPTIMIZED);
    }

    /** Its cure for a busy key that keeps the limit exact. Those that delay or predict would let more calls through. */
    public static Client batching(String url) {
        return new Bucket4jPeer(url, "bucket4j-batching:", Optimizations.batching());
    }

    @Override
    public Guard guard(Primitive primitive) {
        return limits.guard(primitive);
    }

    private BooleanSupplier limiter(String name, int limit) {
        BucketConfiguration configuration = BucketConfiguration.builder()
                .addLimit(bandwidth -> bandwidth.capacity(limit).refillGreedy(limit, Limits.PERIOD))
                .build();
        Bucket bucket = buckets.builder()
                .withOptimization(optimization)
                .build((prefix + name).getBytes(StandardCharsets.UTF_8), () -> configuration);
        return () -> bucket.tryConsume(1);
    }
}
