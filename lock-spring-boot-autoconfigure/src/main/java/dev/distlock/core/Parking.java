package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Blocks a caller on a future. Waking a thread can cost as much as a round trip to a nearby Redis, so a few callers
 * spin instead, briefly, while waits have been that short or when they are told that their turn is next.
 */
public final class Parking {

    /** A wait that is no longer than this is worth spinning for. */
    static final long BRIEF = MICROSECONDS.toNanos(150);

    private static final Semaphore SPINNERS =
            new Semaphore(Math.min(2, Runtime.getRuntime().availableProcessors() / 2));

    /** A moving average. An update that is lost in a race does no harm. */
    private static volatile long usualWait = 2 * BRIEF;

    private Parking() {}

    /** Returns when the future is done or, if interruptible, when the thread is interrupted. The flag is kept. */
    public static void await(CompletableFuture<?> future, boolean interruptible) {
        if (future.isDone()) {
            return;
        }
        long start = System.nanoTime();
        long usual = usualWait;
        if (usual < BRIEF) {
            spin(future);
        }
        if (!future.isDone()) {
            park(future, interruptible);
        }
        usualWait = usual + (Math.min(System.nanoTime() - start, 4 * BRIEF) - usual) / 8;
    }

    /** For a shutdown, which can afford to poll. Gives up after the limit, or if the thread is interrupted. */
    static void awaitZero(AtomicLong count, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (count.get() > 0
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(MICROSECONDS.toNanos(5000));
        }
    }

    /** Has a thread that is in {@link #await} spin for a moment, so that it is awake when its turn comes. */
    static void alert(Thread thread) {
        LockSupport.unpark(thread);
    }

    private static void park(CompletableFuture<?> future, boolean interruptible) {
        Thread thread = Thread.currentThread();
        future.whenComplete((result, failure) -> LockSupport.unpark(thread));
        boolean interrupted = false;
        while (!future.isDone() && !(interrupted && interruptible)) {
            LockSupport.park(future);
            interrupted |= Thread.interrupted();
            spin(future);
        }
        if (interrupted) {
            thread.interrupt();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
    private static void spin(CompletableFuture<?> future) {
        if (!future.isDone() && SPINNERS.tryAcquire()) {
            long end = System.nanoTime() + BRIEF;
            while (!future.isDone() && end - System.nanoTime() > 0) {
                // The thread that it waits for may need this very core.
                Thread.yield();
            }
            SPINNERS.release();
        }
    }
}
