package dev.distlock.autoconfigure;

import dev.distlock.core.LockEngine;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;

/**
 * Owns the engine: ends its waiting when the application stops, and closes it once its users are destroyed. The engine
 * is no bean itself, or it would be a second {@code LockTemplate} beside a user's own.
 */
final class EngineLifecycle implements SmartLifecycle, DisposableBean {

    /** Stops after the web server, schedulers and listeners, whose phases are high, and before Redis's, which is 0. */
    private static final int PHASE = 1;

    private final LockEngine engine;
    private volatile boolean running;

    EngineLifecycle(LockEngine engine) {
        this.engine = engine;
    }

    LockEngine engine() {
        return engine;
    }

    @Override
    public void start() {
        engine.resumeWaiting();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        engine.stopWaiting();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public void destroy() {
        engine.close();
    }
}
