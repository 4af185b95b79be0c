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
    private final Series counters;
    private final Series ledgers;
    private boolean bySlot;

    Keys(String prefix, boolean bySlot) {
        this.prefix = prefix;
        this.counters = new Series("~distlock:tokens");
        this.ledgers = new Series("~distlock:ledger");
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

    boolean areBySlot() {
        return bySlot;
    }

    byte[] counter(int slot) {
        return counters.in(slot);
    }

    byte[] ledger(int slot) {
        return ledgers.in(slot);
    }

    /**
     * A key that the locks of a slot share: the lowest-numbered one that falls in it. Searching, unlike a hash tag,
     * works whatever braces the prefix has.
     */
    private final class Series {
        private final String name;
        private final Map<Integer, byte[]> found = new HashMap<>();
        private final byte[] only;
        private int tried;

        Series(String name) {
            this.name = name;
            this.only = lock(name);
        }

        byte[] in(int slot) {
            if (slot == ANY_SLOT) {
                return only;
            }
            byte[] key;
            while ((key = found.get(slot)) == null) {
                byte[] next = lock(name + ":" + tried++);
                found.putIfAbsent(SlotHash.getSlot(next), next);
            }
            return key;
        }
    }
}
