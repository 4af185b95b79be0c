package dev.distlock.metrics;

import static java.util.Objects.requireNonNull;

import dev.distlock.LockBusyException;
import dev.distlock.LockUnavailableException;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Why a call was not granted its lock. */
enum Refusal {
    BUSY,
    UNAVAILABLE,
    /** It was cancelled or interrupted, or could never have succeeded. */
    ABANDONED;

    static Refusal of(Throwable failure) {
        return failure instanceof LockBusyException
                ? BUSY
                : failure instanceof LockUnavailableException ? UNAVAILABLE : ABANDONED;
    }

    /** One meter for each, by its outcome tag. */
    static <M> Function<Throwable, M> meters(Function<String, M> maker) {
        Map<Refusal, M> all = new EnumMap<>(Refusal.class);
        for (Refusal refusal : values()) {
            all.put(refusal, maker.apply(refusal.outcome()));
        }
        return failure -> requireNonNull(all.get(of(failure)));
    }

    String outcome() {
        return name().toLowerCase(Locale.ROOT);
    }
}
