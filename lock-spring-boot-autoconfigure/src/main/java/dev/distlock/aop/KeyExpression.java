package dev.distlock.aop;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.util.ClassUtils;

/**
 * Gives a call's key as text, and refuses a value that would not name the same lock in every JVM.
 *
 * <p>It joins the pieces of {@code 'user:' + #id} itself, because SpEL would turn a null into {@code user:null}.
 */
final class KeyExpression {

    private static final ClassValue<String> FLAWS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return flawOf(type);
        }
    };

    private final MethodExpression whole;
    private final List<MethodExpression> pieces;

    KeyExpression(MethodExpression whole) {
        this.whole = whole;
        this.pieces = whole.pieces();
    }

    String text(Call call) {
        String text = text(pieces.get(0), call);
        for (int i = 1; i < pieces.size(); i++) {
            text = text.concat(text(pieces.get(i), call));
        }
        if (text.isBlank()) {
            throw new IllegalArgumentException(whole + " is blank. Pass a value, or set a condition for such calls.");
        }
        return text;
    }

    private static String text(MethodExpression piece, Call call) {
        Object value = piece.value(call);
        if (value instanceof String text) {
            return text;
        }
        if (value == null) {
            throw new IllegalArgumentException(piece + " is null. Pass a value, or set a condition for such calls.");
        }
        String flaw = FLAWS.get(value.getClass());
        if (!flaw.isEmpty()) {
            throw new IllegalArgumentException(
                    piece + " is a " + value.getClass().getTypeName() + ", " + flaw);
        }
        return value.toString();
    }

    /** Empty for a type that makes a good key. */
    private static String flawOf(Class<?> type) {
        if (type.isArray() || Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
            return "and a key of several values is not supported. Use one value, or join them into one text.";
        }
        if (type == Optional.class) {
            return "which may be empty. Use the value inside it.";
        }
        if (ClassUtils.getMethod(type, "toString", new Class<?>[0]).getDeclaringClass() == Object.class) {
            return "which has no toString of its own, so equal values would take different locks. Use its id.";
        }
        return "";
    }
}
