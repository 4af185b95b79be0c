package dev.distlock.bench.client;

import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/** One cycle: waits for a name, runs the body and releases the name. */
@FunctionalInterface
public interface Guard {

    void run(String name, Runnable body);

    static Guard of(Function<String, Lock> locks) {
        return (name, body) -> {
            Lock lock = locks.apply(name);
            lock.lock();
            try {
                body.run();
            } finally {
                lock.unlock();
            }
        };
    }
}
