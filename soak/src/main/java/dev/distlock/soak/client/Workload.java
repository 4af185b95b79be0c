package dev.distlock.soak.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.distlock.LockBusyException;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.soak.history.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The threads that follow the habits. One thread starts and stops them. */
final class Workload {

    private final LockTemplate locks;
    private final Journal journal;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopping;

    Workload(LockTemplate locks, Journal journal) {
        this.locks = locks;
        this.journal = journal;
    }

    void start(List<Habit> habits, Random seeds) {
        for (Habit habit : habits) {
            for (int i = 0; i < habit.threads(); i++) {
                Random random = new Random(seeds.nextLong());
                threads.add(new Thread(() -> follow(habit, random)));
            }
        }
        threads.forEach(Thread::start);
    }

    void stop() throws InterruptedException {
        stopping = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void follow(Habit habit, Random random) {
        long beat = habit.beat().toNanos();
        try {
            while (!stopping) {
                NANOSECONDS.sleep(beat - Math.floorMod(System.nanoTime(), beat));
                int taken = 0;
                while (taken < habit.burst() && !stopping && takeOne(habit, random)) {
                    taken++;
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing should interrupt the holder of a bare handle", e);
        }
    }

    private boolean takeOne(Habit habit, Random random) throws InterruptedException {
        LockRequest request = habit.request().apply(random);
        long askedAt = System.nanoTime();
        Holder holder;
        try {
            holder = new Holder(locks.acquire(request), request, askedAt, journal);
        } catch (LockBusyException | LockUnavailableException | LockLostException refused) {
            // A call for several names can lose one while it waits for the next, and then holds none.
            return false;
        }
        holder.hold(random.nextLong(habit.longestHold().toNanos() + 1), random.nextBoolean(), () -> stopping);
        return true;
    }
}
