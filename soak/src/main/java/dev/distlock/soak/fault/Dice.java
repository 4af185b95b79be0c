package dev.distlock.soak.fault;

import dev.distlock.soak.client.Habit;
import java.util.List;
import java.util.Random;

/** The seeded choices of one series of faults. */
public record Dice(Random random, String keyPrefix) {

    /** The key of a lock that is nearly always held, so that a fault of its server matters. */
    String heldKey() {
        return keyPrefix + Habit.longLock(random).getNames().get(0);
    }

    <T> List<T> some(int count, List<T> all) {
        return random.ints(0, all.size())
                .distinct()
                .limit(count)
                .mapToObj(all::get)
                .toList();
    }

    void sleep(int leastMillis, int mostMillis) {
        try {
            Thread.sleep(random.nextInt(leastMillis, mostMillis));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("A fault was interrupted", e);
        }
    }
}
