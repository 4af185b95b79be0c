package dev.distlock.aop;

import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import org.jspecify.annotations.Nullable;

/** The work is over when the method returns. */
record DirectResult(Class<?> type) implements BlockingResult {

    @Override
    public @Nullable Object settle(@Nullable Object returned, LockRequest held, LockTemplate locks) {
        return returned;
    }

    @Override
    public @Nullable Object nothing() {
        return BusyPolicy.nothing(type);
    }
}
