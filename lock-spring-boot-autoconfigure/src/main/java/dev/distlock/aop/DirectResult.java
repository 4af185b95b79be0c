package dev.distlock.aop;

import org.jspecify.annotations.Nullable;

/** The work is over when the method returns. */
record DirectResult(Class<?> type) implements BlockingResult {

    @Override
    public @Nullable Object nothing() {
        return BusyPolicy.nothing(type);
    }
}
