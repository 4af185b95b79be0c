package dev.distlock.core;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.util.ClassUtils;

/** Where users' listeners and continuations run, since they may block. */
public final class Callbacks {

    /** Its threads end when they are idle. */
    public static final Executor POOL =
            Executors.newCachedThreadPool(new DefaultThreadFactory("distlock-callback", true));

    private static final TaskDecorator CONTEXT =
            ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", Callbacks.class.getClassLoader())
                    ? new ContextPropagatingTaskDecorator()
                    : task -> task;

    private Callbacks() {}

    /** Gives the task this thread's registered thread-locals, if Micrometer's context propagation is there. */
    public static Runnable withCallersContext(Runnable task) {
        return CONTEXT.decorate(task);
    }

    /** Whether this thread is in a transaction or a lock, which work that goes on in the pool would leave behind. */
    public static boolean callerIsBound() {
        return Transactions.isActive() || Scope.isInside();
    }
}
