package dev.distlock.aop;

import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads the attributes that the annotations share. One that cannot work makes a finding, and what is given for it must
 * then not be used.
 */
final class Attributes {

    final LockedMethod method;
    final Findings findings = new Findings();

    private final MethodExpressionParser expressions;
    private final UnaryOperator<String> placeholders;

    Attributes(LockedMethod method, MethodExpressionParser expressions, UnaryOperator<String> placeholders) {
        this.method = method;
        this.expressions = expressions;
        this.placeholders = placeholders;
    }

    /** Null if the attribute is not given, or if the reader refuses it. */
    <T> @Nullable T read(String attribute, String text, Function<String, T> reader) {
        try {
            return text.isEmpty() ? null : reader.apply(text);
        } catch (IllegalArgumentException e) {
            findings.add(method, attribute + " = \"" + text + "\". " + e.getMessage());
            return null;
        }
    }

    <T> @Nullable T duration(String attribute, String text, Function<Duration, T> use) {
        return read(
                attribute,
                text,
                given -> use.apply(Term.duration(placeholders.apply(given).strip())));
    }

    @Nullable
    String name(String text) {
        return read(
                "name",
                text,
                given -> LockRequest.of(placeholders.apply(given)).getNames().get(0));
    }

    @Nullable
    KeyExpression key(String text) {
        return read("key", text, given -> new KeyExpression(expressions.parse(given, method)));
    }

    /** {@code name:key}, for an annotation that takes one key at a time. */
    Function<Call, String> oneName(String name, String keyText) {
        KeyExpression key = read("key", keyText, given -> new KeyExpression(expressions.parse(given, method)).single());
        String prefix = name + ":";
        return key == null ? call -> name : naming("key", call -> key.name(prefix, call));
    }

    Predicate<Call> condition(String text) {
        MethodExpression condition = read("condition", text, given -> expressions.parse(given, method));
        return condition == null ? call -> true : naming("condition", condition::isTrue)::apply;
    }

    /** An expression's value, with an empty list for null. */
    @Nullable
    Function<Call, Object> value(String attribute, String text) {
        MethodExpression value = read(attribute, text, given -> expressions.parse(given, method));
        return value == null
                ? null
                : naming(attribute, call -> Objects.requireNonNullElse(value.value(call), List.of()));
    }

    /** Makes the refusal of a call say whose it is. */
    <T> Function<Call, T> naming(String attribute, Function<Call, T> evaluation) {
        return call -> {
            try {
                return evaluation.apply(call);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        method + " was not run, because of its " + method.kind().noun + "'s " + attribute + ". "
                                + e.getMessage(),
                        e);
            }
        };
    }
}
