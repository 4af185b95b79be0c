package dev.distlock.bench.client;

import dev.distlock.DistributedLock;
import dev.distlock.RateLimited;

/** A bean that uses distlock's annotations. */
public class AnnotatedService {

    @DistributedLock(key = "#p0")
    public void locked(String name, Runnable body) {
        body.run();
    }

    @RateLimited(key = "#p0", limit = Limits.HIGH, period = "1s")
    public void limited(String name, Runnable body) {
        body.run();
    }
}
