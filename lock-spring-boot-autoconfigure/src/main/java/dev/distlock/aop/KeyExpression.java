package dev.distlock.aop;

import dev.distlock.LockRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.CollectionUtils;
import org.springframework.util.ObjectUtils;

/**
 * Turns a call's key into the names of locks, and refuses a value that would not name the same lock in every JVM.
 *
 * <p>It joins the pieces of {@code 'user:' + #id} itself, because SpEL would turn a null into {@code user:null}.
 */
final class KeyExpression {

    private static final String CURE = " Pass a value, or set a condition for such calls.";

    private static final ClassValue<String> FLAWS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return flawOf(type);
        }
    };

    /** One element of a list that is written out, or else the whole expression. */
    private record Element(MethodExpression whole, List<MethodExpression> pieces) {}

    private final List<Element> elements;

    /** Whether the key is a lone value, which may turn out to be a collection. */
    private final boolean lone;

    KeyExpression(MethodExpression key) {
        List<MethodExpression> listed = key.elements();
        this.elements = (listed != null ? listed : List.of(key))
                .stream().map(element -> new Element(element, element.pieces())).toList();
        if (elements.isEmpty()) {
            throw new IllegalArgumentException("An empty list locks nothing. Write it like {#from, #to}.");
        }
        this.lone = listed == null && elements.get(0).pieces().size() == 1;
    }

    /** Asks for the lock of each of the call's keys. */
    LockRequest request(String prefix, Call call) {
        List<String> names = new ArrayList<>(elements.size());
        if (lone) {
            MethodExpression key = elements.get(0).whole();
            Object value = key.value(call);
            Collection<?> several = several(value);
            if (several == null) {
                return LockRequest.of(name(prefix, key, text(key, value)));
            }
            if (several.isEmpty()) {
                throw new IllegalArgumentException(key + " is empty." + CURE);
            }
            String source = "An element of " + key;
            several.forEach(each -> names.add(name(prefix, source, text(source, each))));
        } else {
            elements.forEach(element -> names.add(name(prefix, element.whole(), joined(element.pieces(), call))));
        }
        return names.size() == 1 ? LockRequest.of(names.get(0)) : LockRequest.of(names);
    }

    /** Throws for a list that is written out. */
    KeyExpression single() {
        if (elements.size() > 1) {
            throw new IllegalArgumentException(
                    "Only a lock takes several keys. Join them into one, like #from + ':' + #to.");
        }
        return this;
    }

    /** The name for a key that must be one value. */
    String name(String prefix, Call call) {
        Element key = elements.get(0);
        return name(prefix, key.whole(), joined(key.pieces(), call));
    }

    private static @Nullable Collection<?> several(@Nullable Object value) {
        if (value instanceof Collection<?> collection) {
            return collection;
        }
        return ObjectUtils.isArray(value) ? CollectionUtils.arrayToList(value) : null;
    }

    private static String name(String prefix, Object source, String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException(source + " is blank." + CURE);
        }
        return prefix.concat(text);
    }

    private static String joined(List<MethodExpression> pieces, Call call) {
        String text = "";
        for (MethodExpression piece : pieces) {
            text = text.concat(text(piece, piece.value(call)));
        }
        return text;
    }

    private static String text(Object source, @Nullable Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value == null) {
            throw new IllegalArgumentException(source + " is null." + CURE);
        }
        String flaw = FLAWS.get(value.getClass());
        if (!flaw.isEmpty()) {
            throw new IllegalArgumentException(
                    source + " is a " + value.getClass().getTypeName() + ", " + flaw);
        }
        return value.toString();
    }

    /** Empty for a type that makes a good key. */
    private static String flawOf(Class<?> type) {
        if (type.isArray() || Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
            return "which is several values where one is needed. Use one of them; or, for a lock on each, make one flat collection the whole key and put any prefix in name.";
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
