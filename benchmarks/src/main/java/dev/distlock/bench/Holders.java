package dev.distlock.bench;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;

/** Counts who is inside each lock, across all of a run's clients. Any thread may call it. */
final class Holders {

    private final AtomicIntegerArray inside;
    private final LongAdder overlaps = new LongAdder();

    Holders(int names) {
        inside = new AtomicIntegerArray(names);
    }

    void enter(int name) {
        if (inside.incrementAndGet(name) > 1) {
            overlaps.increment();
        }
    }

    void leave(int name) {
        inside.decrementAndGet(name);
    }

    void requireNoOverlap() {
        if (overlaps.sum() > 0) {
            throw new IllegalStateException("A lock had two holders at once, " + overlaps.sum() + " times");
        }
    }
}
