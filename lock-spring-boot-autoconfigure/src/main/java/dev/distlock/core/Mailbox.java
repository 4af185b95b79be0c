package dev.distlock.core;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Runs short tasks one at a time and in order, on whichever posting thread finds it idle. Unlike a monitor it never
 * blocks, so its tasks may post to any mailbox, their own too, with no deadlock and no recursion.
 */
public final class Mailbox implements Executor {

    private static final Log log = LogFactory.getLog(Mailbox.class);

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        if (unfinished.getAndIncrement() > 0) {
            return;
        }
        do {
            try {
                tasks.remove().run();
            } catch (RuntimeException | Error e) {
                log.error("A step in the handling of a lock failed.", e);
            }
        } while (unfinished.decrementAndGet() > 0);
    }
}
