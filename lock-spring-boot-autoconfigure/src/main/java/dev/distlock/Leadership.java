package dev.distlock;

import java.util.OptionalLong;

/** One candidate's standing in an election, over any number of terms. Any thread may use it. */
public interface Leadership extends AutoCloseable {

    /** The name that was joined. */
    String name();

    /** Local and instant. While it is true for one candidate, it is true for no other, in any process. */
    default boolean isLeader() {
        return fencingToken().isPresent();
    }

    /** The token of the present term, or empty unless {@link #isLeader()}. */
    OptionalLong fencingToken();

    /**
     * Withdraws for good. A leader stops leading at once, is revoked, and then hands over. This waits up to 10 seconds
     * for that, except in the candidate's own callbacks. Closing twice is harmless.
     */
    @Override
    void close();
}
