package dev.distlock.soak.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockMode;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import dev.distlock.soak.history.Hold;
import dev.distlock.soak.history.Journal;
import dev.distlock.soak.history.Journal.Field;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;

/** Holds one handle, and writes down what it believes and is told. It belongs to the thread that acquired it. */
final class Holder {

    private static final long GLANCE = MILLISECONDS.toNanos(10);

    /** Longer than any pause of a client. */
    private static final long LISTENER_PATIENCE = SECONDS.toNanos(10);

    private final LockHandle lock;
    private final Journal journal;
    private final int[] entries;
    private final CountDownLatch told = new CountDownLatch(1);

    Holder(LockHandle lock, LockRequest request, long askedAt, Journal journal) {
        long grantedAt = System.nanoTime();
        this.lock = lock;
        this.journal = journal;
        this.entries = new int[lock.names().size()];
        for (int i = 0; i < entries.length; i++) {
            String name = request.getNames().get(i);
            LockOptions options = request.getOptions().get(i);
            int permits = options.mode() == LockMode.SHARED ? Hold.SHARED : options.permits();
            entries[i] = journal.add(name, permits, lock.fencingToken(name), askedAt, grantedAt);
        }
    }

    /**
     * Holds the lock for that long, unless it is lost or the client stops, and closes it.
     *
     * @param inquisitive whether to ask {@code isHeld()} all along. That proves a belief, but also helps the library
     *     to notice a loss, so only a holder that does not ask shows that it is told unasked.
     */
    void hold(long nanos, boolean inquisitive, BooleanSupplier stopping) throws InterruptedException {
        lock.onLost(() -> {
            record(Field.TOLD, System.nanoTime());
            told.countDown();
        });
        long end = System.nanoTime() + nanos;
        boolean held = ask();
        while (held && end - System.nanoTime() > 0 && !stopping.getAsBoolean()) {
            held = !told.await(Math.min(GLANCE, end - System.nanoTime()), NANOSECONDS) && (!inquisitive || ask());
        }
        if (!ask()) {
            told.await(LISTENER_PATIENCE, NANOSECONDS);
        }
        record(Field.CLOSED, System.nanoTime());
        try {
            lock.close();
        } catch (LockLostException expected) {
            // Faults cost locks. Whether the holder was told in time is for the checker to say.
        }
    }

    private boolean ask() {
        long before = System.nanoTime();
        boolean held = lock.isHeld();
        record(held ? Field.BELIEVED : Field.DOUBTED, held ? before : System.nanoTime());
        return held;
    }

    private void record(Field field, long time) {
        for (int entry : entries) {
            journal.set(entry, field, time);
        }
    }
}
