package dev.distlock.aop;

import dev.distlock.DistributedLock;
import dev.distlock.Idempotent;
import dev.distlock.RateLimited;
import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;

/** The annotations, in the order in which they apply to a call, from the outside in. */
enum Kind {
    RATE_LIMIT(RateLimited.class, "rate limit", "with no limit", "RateLimiter"),
    IDEMPOTENCY(Idempotent.class, "@Idempotent", "for every duplicate", "IdempotencyTemplate"),
    LOCK(DistributedLock.class, "lock", "unlocked", "LockTemplate");

    final Class<? extends Annotation> annotation;
    final String noun;

    /** How a method runs that a call reaches past the annotation. */
    final String unguarded;

    /** What does the same with no proxy. */
    final String template;

    Kind(Class<? extends Annotation> annotation, String noun, String unguarded, String template) {
        this.template = template;
        this.annotation = annotation;
        this.noun = noun;
        this.unguarded = unguarded;
    }

    static @Nullable Kind of(Class<?> annotation) {
        for (Kind kind : values()) {
            if (kind.annotation == annotation) {
                return kind;
            }
        }
        return null;
    }
}
