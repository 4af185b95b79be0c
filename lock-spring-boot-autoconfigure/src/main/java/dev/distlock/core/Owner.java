package dev.distlock.core;

import org.jspecify.annotations.Nullable;

/** Something that is inside locks and may take them again at once: a thread, a subscription or a transaction. */
interface Owner {

    /** Counts one more user of the name's hold, if this is inside it. */
    @Nullable
    Hold reenter(Lines lines, String name);

    static @Nullable Owner either(@Nullable Owner first, @Nullable Owner second) {
        if (first == null || second == null) {
            return first != null ? first : second;
        }
        return (lines, name) -> {
            Hold hold = first.reenter(lines, name);
            return hold != null ? hold : second.reenter(lines, name);
        };
    }
}
