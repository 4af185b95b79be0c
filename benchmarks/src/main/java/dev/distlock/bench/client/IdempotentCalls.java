package dev.distlock.bench.client;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.springframework.util.Assert;

/** One client's idempotent calls. A run fails on a wrong result, or on repeated work. Any thread may use it. */
final class IdempotentCalls {

    private final BiFunction<String, Supplier<String>, String> once;
    private final AtomicLong serial = new AtomicLong();
    private final Set<String> done = ConcurrentHashMap.newKeySet();

    /** From a key and the work, {@code once} gives the result of the first call with that key. */
    IdempotentCalls(BiFunction<String, Supplier<String>, String> once) {
        this.once = once;
    }

    void first(Claim claim, Runnable body) {
        call(claim.prefix() + serial.incrementAndGet(), body);
    }

    /** Each name's work is done at its first use, in the warm-up. The body marks the answer. */
    void duplicate(Claim claim, Runnable body) {
        String key = claim.name();
        call(key, () -> Assert.state(done.add(key), () -> "The work of " + key + " ran twice"));
        body.run();
    }

    private void call(String key, Runnable work) {
        String result = once.apply(key, () -> {
            work.run();
            return key;
        });
        Assert.state(key.equals(result), () -> key + " got the result of " + result);
    }
}
