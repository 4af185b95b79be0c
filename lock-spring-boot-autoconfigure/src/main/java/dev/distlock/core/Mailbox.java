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
        // The queue comes first: it may have an earlier task of this thread that another poster is about to run.
        boolean idle = tasks.isEmpty() && unfinished.compareAndSet(0, 1);
        if (!idle) {
            tasks.add(task);
            if (unfinished.getAndIncrement() > 0) {
                return;
            }
        }
        run(idle ? task : tasks.remove());
        while (unfinished.decrementAndGet() > 0) {
            run(tasks.remove());
        }
    }

    private static void run(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            log.error("A step in the handling of a lock failed.", e);
        }
    }
}
