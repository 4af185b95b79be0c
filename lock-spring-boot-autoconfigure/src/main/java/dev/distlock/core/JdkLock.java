package dev.distlock.core;

import dev.distlock.LockBusyException;
import dev.distlock.LockException;
import dev.distlock.LockMode;
import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** One name behind the JDK's interface. The object has no state: what a thread owns is kept with the thread. */
final class JdkLock implements Lock {

    private record Side(LockEngine engine, String name, LockMode mode) {}

    /** The bodies that a thread has entered through {@code lock()}, innermost last. */
    private static final ThreadLocal<Map<Side, Deque<Body>>> OWNED = ThreadLocal.withInitial(HashMap::new);

    private final LockEngine engine;
    private final LockRequest request;
    private final Side side;

    JdkLock(LockEngine engine, LockRequest request) {
        this.engine = engine;
        this.request = request;
        this.side = new Side(
                engine, request.getNames().get(0), request.getOptions().get(0).mode());
    }

    @Override
    public void lock() {
        takeUninterruptibly(Terms.FOREVER);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        take(Terms.FOREVER, true);
    }

    @Override
    public boolean tryLock() {
        try {
            takeUninterruptibly(0);
            return true;
        } catch (LockBusyException busy) {
            return false;
        }
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        try {
            take(Math.max(unit.toNanos(time), 0), true);
            return true;
        } catch (LockBusyException busy) {
            return false;
        }
    }

    @Override
    public void unlock() {
        Map<Side, Deque<Body>> mine = OWNED.get();
        Deque<Body> bodies = mine.get(side);
        Body body = bodies == null ? null : bodies.removeLast();
        if (bodies != null && bodies.isEmpty()) {
            mine.remove(side);
        }
        if (mine.isEmpty()) {
            OWNED.remove();
        }
        if (body == null) {
            String problem =
                    "was not locked by this thread. Unlock it on the thread that locked it, once for each lock().";
            throw new IllegalMonitorStateException(new LockException(side.name(), problem).getMessage());
        }
        body.exit();
    }

    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("A distributed lock has no conditions.");
    }

    private void takeUninterruptibly(long waitNanos) {
        try {
            take(waitNanos, false);
        } catch (InterruptedException e) {
            throw new AssertionError("An uninterruptible wait was interrupted", e);
        }
    }

    private void take(long waitNanos, boolean interruptible) throws InterruptedException {
        Body body = engine.enter(engine.await(request.waitTime(Duration.ofNanos(waitNanos)), interruptible, null));
        OWNED.get().computeIfAbsent(side, key -> new ArrayDeque<>(1)).addLast(body);
    }
}
