package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.DistributedLock;
import dev.distlock.LockMode;
import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.support.DefaultConversionService;

/** An attribute that sets one of a request's terms. Each is read from text, so that a property can stand in for it. */
enum Term {
    WAIT_TIME("waitTime", DistributedLock::waitTime),
    LEASE_TIME("leaseTime", DistributedLock::leaseTime),
    MIN_HOLD_TIME("minHoldTime", DistributedLock::minHoldTime),
    MAX_HOLD_TIME("maxHoldTime", DistributedLock::maxHoldTime),
    FAIR("fair", lock -> lock.fair() ? "true" : ""),
    MODE("mode", lock -> lock.mode() == LockMode.SHARED ? "SHARED" : ""),
    PERMITS("permits", lock -> lock.permits() != 1 ? String.valueOf(lock.permits()) : "");

    final String attribute;

    @SuppressWarnings("ImmutableEnumChecker") // It has no state.
    private final Function<DistributedLock, String> reader;

    Term(String attribute, Function<DistributedLock, String> reader) {
        this.attribute = attribute;
        this.reader = reader;
    }

    /** Empty where the annotation leaves the default. */
    String textIn(DistributedLock lock) {
        return reader.apply(lock);
    }

    UnaryOperator<LockRequest> parse(String text) {
        return switch (this) {
            case WAIT_TIME -> setting(LockRequest::waitTime, duration(text));
            case LEASE_TIME -> setting(LockRequest::leaseTime, duration(text));
            case MIN_HOLD_TIME -> setting(LockRequest::minHoldTime, duration(text));
            case MAX_HOLD_TIME -> setting(LockRequest::maxHoldTime, duration(text));
            case FAIR -> convert(text, boolean.class, "true or false") ? LockRequest::fair : UnaryOperator.identity();
            case MODE -> LockRequest::shared;
            case PERMITS -> setting(LockRequest::permits, convert(text, int.class, "a whole number"));
        };
    }

    private static <T> UnaryOperator<LockRequest> setting(BiFunction<LockRequest, T, LockRequest> setter, T value) {
        return request -> setter.apply(request, value);
    }

    static Duration duration(String text) {
        try {
            return DurationStyle.detectAndParse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text + "' is no duration. Write it like 500ms, 5s or PT1M.", e);
        }
    }

    private static <T> T convert(String text, Class<T> type, String expected) {
        try {
            return requireNonNull(DefaultConversionService.getSharedInstance().convert(text, type));
        } catch (ConversionException e) {
            throw new IllegalArgumentException("'" + text + "' cannot be read. Write " + expected + ".", e);
        }
    }
}
