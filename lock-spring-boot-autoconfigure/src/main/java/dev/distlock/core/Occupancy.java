package dev.distlock.core;

import java.util.List;

/**
 * A store's view of one lock at one moment.
 *
 * @param permits what the holders asked for, as in {@link Claim}
 * @param holders no more than {@link #MOST_LISTED} of them
 * @param queue from its head, and no longer than {@link #MOST_LISTED}
 */
public record Occupancy(int permits, int holderCount, List<Entry> holders, List<Entry> queue) {

    public static final int MOST_LISTED = 100;

    /** Whether nobody holds the lock or waits for it. */
    public boolean isVacant() {
        return holderCount == 0 && queue.isEmpty();
    }

    /**
     * A holder or a waiter.
     *
     * @param who as {@link Claim#describe} has it
     * @param token 0 for a waiter, and for a key that another program made
     */
    public record Entry(String who, long ageMillis, long leftMillis, long token, Mark mark) {}

    /** What sets a holder apart from one that is simply at work. */
    public enum Mark {
        NONE,
        /** It has released the lock, which stays taken for its minimum hold. */
        LEFT,
        /** It is being forced out. */
        FORCED
    }
}
