package dev.distlock;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who held a lock and who waited for it when Redis was asked.
 *
 * @param permits how many may hold it at once, or 0 for a shared lock, which has no limit
 * @param holders up to 100 of the {@code holderCount}, the oldest first
 * @param queue its first 100 places; one stands for all of a JVM's waiters on an exclusive lock
 */
public record LockStatus(
        String name, Kind kind, int permits, int holderCount, List<Holder> holders, List<Waiter> queue) {

    /** How the holders have taken the lock. */
    public enum Kind {
        EXCLUSIVE,
        SHARED,
        SEMAPHORE
    }

    /** What a holder is doing. */
    public enum State {
        WORKING,
        /** It has released the lock, which stays taken for its minimum hold. */
        LEFT,
        /** It is being forced out, and has not yet confirmed that. */
        FORCED
    }

    /** A key that another program made has a holder with no host, pid or thread, and the token 0. */
    public record Holder(
            String application,
            @Nullable String host,
            @Nullable Long pid,
            @Nullable String thread,
            Instant since,
            Duration leaseLeft,
            long fencingToken,
            State state) {}

    /** A place in the queue. */
    public record Waiter(
            String application,
            @Nullable String host,
            @Nullable Long pid,
            @Nullable String thread,
            Instant since) {}
}
