package dev.distlock.aop;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a call ends when its own lock is busy. */
interface BusyPolicy {

    @Nullable
    Object resultInstead(Call call, LockBusyException busy) throws Throwable;

    static BusyPolicy of(DistributedLock lock, LockedMethod method) {
        return switch (lock.onBusy()) {
            case THROW ->
                (call, busy) -> {
                    throw busy;
                };
            case SKIP -> {
                if (!lock.fallback().isEmpty()) {
                    throw new IllegalArgumentException("A call cannot both skip and fall back. Remove one of the two.");
                }
                Object nothing = ReturnTypes.kindOf(method).nothing();
                yield (call, busy) -> nothing;
            }
        };
    }

    /** The empty value of a plain type. */
    static @Nullable Object nothing(Class<?> type) {
        if (type == void.class || type == Void.class) {
            return null;
        }
        Object empty = Map.of(
                        Optional.class, Optional.empty(),
                        OptionalInt.class, OptionalInt.empty(),
                        OptionalLong.class, OptionalLong.empty(),
                        OptionalDouble.class, OptionalDouble.empty())
                .get(type);
        if (empty == null) {
            throw new IllegalArgumentException(
                    "A skipped call has no " + type.getSimpleName()
                            + " to return. Return void, Optional, a future of one of those, Mono or Flux, or name a fallback instead.");
        }
        return empty;
    }
}
