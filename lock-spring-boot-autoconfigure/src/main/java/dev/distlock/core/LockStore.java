package dev.distlock.core;

import dev.distlock.LockOptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides who holds each name, and who is next.
 *
 * <p>No method blocks, and each is safe to repeat. Calls take effect in the order in which they were made. Every future
 * completes within about two seconds, maybe on a thread that must not block; one that fails, always with
 * {@link StoreException}, may still have taken effect.
 */
public interface LockStore extends AutoCloseable {

    /** How long a place in the queue, and a grant that is made to it, outlive the request that last asked for it. */
    Duration PLACE = Duration.ofSeconds(2);

    /** The {@code attempt} of an acquire that must not queue. */
    int ONCE = 0;

    /**
     * Starts the store, whether or not its servers are up.
     *
     * @param owner describes this process to those who find its locks busy
     */
    void open(String owner, Listener listener);

    /**
     * Grants the claim if it is its turn, with a new token even if it holds already. If not, queues it or keeps its
     * place, unless the attempt is {@link #ONCE}.
     */
    CompletableFuture<Answer> acquire(Claim claim, long leaseMillis, int attempt);

    /**
     * Extends a holder's lease; any answer but a grant means that the lock is lost.
     *
     * @param retake whether to restore the holder on a server that has forgotten it
     */
    CompletableFuture<Answer> renew(Claim claim, long leaseMillis, long token, boolean retake);

    /**
     * Ends the claim, held or queued, and says whether it was held.
     *
     * @param lastToken the last token that local hand-offs counted up to, or 0
     * @param lingerMillis how much longer the lock stays taken
     */
    CompletableFuture<Boolean> release(Claim claim, long lastToken, long lingerMillis);

    /**
     * Puts a record in the lock's place, even if the claim has lost it, unless there is one already. Says whether the
     * claim held the lock.
     */
    CompletableFuture<Boolean> settle(Claim claim, String record, long keepMillis);

    /** Who holds the name and who waits for it. Changes nothing. */
    CompletableFuture<Occupancy> inspect(String name);

    /**
     * Tells the holder that has this token to leave, and renews it no more. It keeps the name until it releases or its
     * lease is over. Says whether there is such a holder.
     */
    CompletableFuture<Boolean> force(String name, long token);

    /**
     * One short step of a walk over the names that begin with the literal prefix. Fails with {@link Scan#badCursor}
     * unless the cursor is null or the {@link Scan#next} of an earlier step.
     */
    CompletableFuture<Scan> scan(String prefix, @Nullable String cursor);

    /** Whether locks can be taken now. It never fails. */
    CompletableFuture<Checkup> checkup();

    /** The rate limits that are kept beside these locks. */
    RateStore rates();

    /** Ends a claim that is known to be neither held nor queued, for a store that keeps something for each. */
    default void forget(Claim claim) {}

    /** Throws {@link IllegalArgumentException} for terms that this store cannot keep. */
    default void check(LockOptions options) {}

    /** Equal for two stores that have found the same server behind their addresses, or empty. */
    default String identity() {
        return "";
    }

    @Override
    void close();

    /** Hears what a store learns unasked. */
    interface Listener {

        /**
         * A queued claim has been granted. The news may be late, repeated or lost.
         *
         * @param attempt the acquire that last kept the claim's place
         * @param token the grant's token, or 0 if the claim must ask for it
         */
        void granted(long claimId, int attempt, long token);

        /** A holder is being forced out. The news may be late, repeated or lost. */
        void forced(long claimId);

        /** Some {@link Tenure} has ended, or no longer vouches for its grants. */
        void tenureChanged();
    }
}
