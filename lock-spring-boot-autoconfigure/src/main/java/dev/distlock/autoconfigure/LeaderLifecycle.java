package dev.distlock.autoconfigure;

import dev.distlock.LeaderElection;
import dev.distlock.leader.LockingLeaderElection;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/** Lets candidates stand only while the beans that their listeners use are running: it starts last and stops first. */
final class LeaderLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, Ordered {

    private final LockingLeaderElection election;
    private final ApplicationContext context;

    LeaderLifecycle(LockingLeaderElection election, ApplicationContext context) {
        this.election = election;
        this.context = context;
    }

    LeaderElection election() {
        return election;
    }

    @Override
    public void start() {
        election.start();
    }

    @Override
    public void stop() {
        election.stop();
    }

    @Override
    public boolean isRunning() {
        return election.isRunning();
    }

    /** No phase is early enough: beans that depend on this one stop before it, and executors close on this event. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            stop();
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
