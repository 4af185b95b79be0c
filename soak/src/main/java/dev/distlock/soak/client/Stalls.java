package dev.distlock.soak.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.distlock.soak.history.Absence;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Measures when a client's JVM did not run, as promise 3 assumes it does. The client prints each stall, so that it
 * survives a kill, and its parent reads them back.
 */
final class Stalls {

    private static final String MARK = "stalled ";
    private static final long NAP = MILLISECONDS.toNanos(5);

    /** Half of the time that the library keeps for telling a holder, which also needs some of it for itself. */
    private static final long OVERRUN = MILLISECONDS.toNanos(50);

    private Stalls() {}

    /** The thread shares nothing with the library, so that a library that hangs cannot excuse itself. */
    static void watch() {
        long start = System.nanoTime();
        Thread watcher = new Thread(() -> napForever(start), "stalls");
        watcher.setDaemon(true);
        watcher.start();
    }

    static List<Absence> of(String client, String output) {
        return output.lines()
                .filter(line -> line.startsWith(MARK))
                .map(line -> line.split(" ", -1))
                .map(words -> new Absence(client, Long.parseLong(words[1]), Long.parseLong(words[2])))
                .toList();
    }

    private static void napForever(long start) {
        long before = start;
        while (true) {
            LockSupport.parkNanos(NAP);
            long now = System.nanoTime();
            if (now - before > NAP + OVERRUN) {
                System.out.println(MARK + before + " " + now);
            }
            before = now;
        }
    }
}
