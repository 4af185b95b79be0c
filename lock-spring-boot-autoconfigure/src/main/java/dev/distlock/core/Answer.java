package dev.distlock.core;

import org.jspecify.annotations.Nullable;

/** What a store says to a claim. */
public sealed interface Answer {

    /** To a renewal: the claim holds the name no more. */
    static Answer gone() {
        return new Busy("", 0, null);
    }

    /**
     * The claim holds the name.
     *
     * @param spareTokens whether the holder may count up from the token, by one a microsecond at most, and still stay
     *     below every later grant
     */
    record Granted(long token, boolean spareTokens, Tenure tenure) implements Answer {}

    /**
     * Someone else holds the name, or is ahead in its queue.
     *
     * @param retryMillis when to ask again, unless the store calls first
     * @param tenure what a grant to this place would rest on, or null if news of one must be confirmed by asking
     */
    record Busy(String holder, long retryMillis, @Nullable Tenure tenure) implements Answer {}

    /** To a renewal: the claim is being forced out, and is renewed no more. */
    record Forced() implements Answer {}

    /** The store grants nothing for a while, because it may have forgotten holders that are still at work. */
    record NotYet(long retryMillis) implements Answer {}

    /** The name is in use with another number of permits. */
    record Mismatch(int permits) implements Answer {}

    /** An earlier holder has left this record in the lock's place, and nobody is granted the name while it is kept. */
    record Settled(String record) implements Answer {}
}
