package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.util.HashMap;
import java.util.Map;

/** Names the keys in Redis. Any thread may call {@link #lock}; the rest belongs to the event loop. */
final class Keys {

    /** The slot of every key, where one script may have keys of any. */
    static final int ANY_SLOT = -1;

    private final String prefix;
    private final byte[] counter;
    private final Map<Integer, byte[]> counters = new HashMap<>();
    private int tried;
    private boolean bySlot;

    Keys(String prefix, boolean bySlot) {
        this.prefix = prefix;
        this.counter = lock("~distlock:tokens");
        this.bySlot = bySlot;
    }

    byte[] lock(String name) {
        return (prefix + name).getBytes(UTF_8);
    }

    int slotOf(byte[] key) {
        return bySlot ? SlotHash.getSlot(key) : ANY_SLOT;
    }

    /** For a proxy that turns out to have slots behind it. */
    void keepSlotsApart() {
        bySlot = true;
    }

    /**
     * The token counter for the locks in a slot: the lowest-numbered key that falls in it. Searching, unlike a hash
     * tag, works whatever braces the prefix has.
     */
    byte[] counter(int slot) {
        if (slot == ANY_SLOT) {
            return counter;
        }
        byte[] found;
        while ((found = counters.get(slot)) == null) {
            byte[] key = lock("~distlock:tokens:" + tried++);
            counters.putIfAbsent(SlotHash.getSlot(key), key);
        }
        return found;
    }
}
