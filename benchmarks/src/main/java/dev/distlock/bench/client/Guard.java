package dev.distlock.bench.client;

import java.util.concurrent.locks.Lock;
import java.util.function.Function;

/** One cycle: waits for what is claimed, runs the body and releases it. */
@FunctionalInterface
public interface Guard {

    void run(Claim claim, Runnable body);

    static Guard of(Function<Claim, Lock> locks) {
        return (claim, body) -> {
            Lock lock = locks.apply(claim);
            lock.lock();
            try {
                body.run();
            } finally {
                lock.unlock();
            }
        };
    }
}
