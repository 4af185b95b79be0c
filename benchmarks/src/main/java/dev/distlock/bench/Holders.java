package dev.distlock.bench;

import dev.distlock.bench.client.Claim;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts who is inside each lock, across all of a run's clients. Any thread may call it.
 *
 * <p>One rule serves every kind. A permit has a seat for each caller; a reader takes one seat and any other holder a
 * whole permit. So all the readers fit together, but not one of them beside a writer.
 */
final class Holders {

    private final int seatsPerPermit;
    private final int seats;
    private final AtomicIntegerArray taken;
    private final LongAdder overlaps = new LongAdder();

    Holders(Scenario scenario) {
        seatsPerPermit = scenario.shape.callers().total();
        seats = seatsPerPermit * scenario.primitive.permits;
        taken = new AtomicIntegerArray(scenario.shape.names().count());
    }

    void enter(Claim claim) {
        for (int lock : claim.numbers()) {
            if (taken.addAndGet(lock, seatsOf(claim)) > seats) {
                overlaps.increment();
            }
        }
    }

    void leave(Claim claim) {
        for (int lock : claim.numbers()) {
            taken.addAndGet(lock, -seatsOf(claim));
        }
    }

    void requireNoOverlap() {
        if (overlaps.sum() > 0) {
            throw new IllegalStateException("A lock had more holders than it allows, " + overlaps.sum() + " times");
        }
    }

    private int seatsOf(Claim claim) {
        return claim.reads() ? 1 : seatsPerPermit;
    }
}
