package dev.distlock.core;

import dev.distlock.LockRequest;
import dev.distlock.RateDecision;
import dev.distlock.RateLimit;
import org.jspecify.annotations.Nullable;

/** Hears what an engine's callers do. It is called on any thread, and must neither block nor throw. */
public interface Observer {

    Observer NONE = new Observer() {};

    /** A call begins to wait, on its own thread, at this reading of the monotonic clock. Re-entry is not reported. */
    default Probe begin(LockRequest request, boolean idempotent, long since) {
        return Probe.NONE;
    }

    /** A call on a rate limit has been decided, or with null could not be. */
    default void decided(RateLimit limit, @Nullable RateDecision decision) {}
}
