package dev.distlock.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.concurrent.DefaultThreadFactory;
import org.jspecify.annotations.Nullable;

/** The one scheduler for all deadlines and renewals. A wheel, because nearly every timer is cancelled unused. */
public final class Timers {

    private final HashedWheelTimer wheel =
            new HashedWheelTimer(new DefaultThreadFactory("distlock-timer", true), 10, MILLISECONDS, 4096);

    public Timers() {
        // Left to start on first use, it would swallow that caller's interrupt.
        wheel.start();
    }

    /** Runs a task, which must not block, after the delay. Null once stopped: nothing is left to time by then. */
    public @Nullable Timeout after(long nanos, Runnable task) {
        try {
            return wheel.newTimeout(timeout -> task.run(), nanos, NANOSECONDS);
        } catch (IllegalStateException stopped) {
            return null;
        }
    }

    public static void cancel(@Nullable Timeout timer) {
        if (timer != null) {
            timer.cancel();
        }
    }

    boolean isEmpty() {
        return wheel.pendingTimeouts() <= 0;
    }

    public void stop() {
        wheel.stop();
    }
}
