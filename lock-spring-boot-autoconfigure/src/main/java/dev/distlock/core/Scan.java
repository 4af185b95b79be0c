package dev.distlock.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a walk over a store's names. Only an inspection tells which of them are locks.
 *
 * @param next where the walk goes on, or null at its end
 */
public record Scan(List<String> names, @Nullable String next) {

    /** About how many keys a step looks at. */
    public static final int STEP = 200;

    /** The cursor is a user's text, and is not repeated. */
    public static IllegalArgumentException badCursor() {
        return new IllegalArgumentException("The cursor is not from a page of this listing, or the servers have "
                + "changed since. Start again without a cursor.");
    }
}
