package dev.distlock;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Shows the locks of every application that shares this one's Redis and key prefix, and frees one without letting two
 * holders overlap. Each method blocks briefly, and throws {@link LockUnavailableException} if Redis does not answer.
 */
public interface LockAdmin {

    /** Empty if nobody holds the lock or waits for it. */
    Optional<LockStatus> inspect(String name);

    /** The first page of the locks whose names begin with this literal text, which may be empty. */
    default LockPage list(String prefix) {
        return list(prefix, null);
    }

    /**
     * The page that follows the one which gave this cursor, or the first for null.
     *
     * @throws IllegalArgumentException if no page gave the cursor, or its server is no longer a primary
     */
    LockPage list(String prefix, @Nullable String cursor);

    /**
     * Tells the holder with this token that it has lost the lock. The lock passes on once that holder has confirmed
     * it, or its lease is over.
     *
     * @param fencingToken as {@link #inspect} showed it, so that a later holder is never hit by mistake
     * @return false, with nothing changed, if no holder has that token
     */
    boolean forceRelease(String name, long fencingToken);
}
