package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.DistributedLock;
import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;

/** Reads a method's annotation into a {@link LockOperation}, or says everything that is wrong with it. */
final class LockOperationParser {

    private final Environment environment;
    private final MethodExpressionParser expressions;

    LockOperationParser(ApplicationContext context) {
        this.environment = context.getEnvironment();
        this.expressions = new MethodExpressionParser(context);
    }

    LockOperation parse(LockedMethod method) {
        DistributedLock lock = method.annotations().get(0);
        Findings findings = new Findings();
        MethodShape.problemsOf(method).forEach(problem -> findings.add(method, problem));

        Attributes attributes = new Attributes(method, findings);
        String name = attributes.read("name", lock.name(), this::name);
        KeyExpression key =
                attributes.read("key", lock.key(), text -> new KeyExpression(expressions.parse(text, method)));
        MethodExpression condition =
                attributes.read("condition", lock.condition(), text -> expressions.parse(text, method));
        UnaryOperator<LockRequest> wait =
                attributes.read("waitTime", lock.waitTime(), text -> term(text, LockRequest::waitTime));
        UnaryOperator<LockRequest> lease =
                attributes.read("leaseTime", lock.leaseTime(), text -> term(text, LockRequest::leaseTime));
        BusyPolicy fallback = attributes.read("fallback", lock.fallback(), text -> Fallback.find(text, method));
        BusyPolicy onBusy = attributes.read("onBusy", lock.onBusy().name(), text -> BusyPolicy.of(lock, method));
        findings.throwIfAny();

        Function<String, LockRequest> terms = LockRequest::of;
        terms = wait == null ? terms : terms.andThen(wait);
        terms = lease == null ? terms : terms.andThen(lease);
        return new LockOperation(
                condition(condition, method),
                request(name, key, terms, method),
                fallback != null ? fallback : requireNonNull(onBusy));
    }

    private String name(String text) {
        return LockRequest.of(resolve(text)).getNames().get(0);
    }

    private UnaryOperator<LockRequest> term(String text, BiFunction<LockRequest, Duration, LockRequest> setter) {
        Duration duration = duration(resolve(text).strip());
        UnaryOperator<LockRequest> term = request -> setter.apply(request, duration);
        // LockRequest owns the limits, so a trial run finds now what would fail every call.
        var unused = term.apply(LockRequest.of("trial"));
        return term;
    }

    private static Duration duration(String text) {
        try {
            return DurationStyle.detectAndParse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + text + "' is no duration. Write it like 500ms, 5s or PT1M.", e);
        }
    }

    private String resolve(String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ". Set the property, or give it a default.", e);
        }
    }

    private static Predicate<Call> condition(@Nullable MethodExpression condition, LockedMethod method) {
        if (condition == null) {
            return call -> true;
        }
        return naming(method, "condition", condition::isTrue)::apply;
    }

    private static Function<Call, LockRequest> request(
            @Nullable String name,
            @Nullable KeyExpression key,
            Function<String, LockRequest> terms,
            LockedMethod method) {
        if (key == null) {
            LockRequest constant = terms.apply(name != null ? name : method.qualifiedName());
            return call -> constant;
        }
        String prefix = name != null ? name + ":" : "";
        return naming(method, "key", call -> terms.apply(prefix.concat(key.text(call))));
    }

    /** Makes the refusal of a call say whose it is. */
    private static <T> Function<Call, T> naming(LockedMethod method, String attribute, Function<Call, T> evaluation) {
        return call -> {
            try {
                return evaluation.apply(call);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        method + " was not run, because of its lock's " + attribute + ". " + e.getMessage(), e);
            }
        };
    }

    private record Attributes(LockedMethod method, Findings findings) {

        /** Null if the attribute is not given, or if the reader refuses it, which makes a finding. */
        <T> @Nullable T read(String attribute, String text, Function<String, T> reader) {
            try {
                return text.isEmpty() ? null : reader.apply(text);
            } catch (IllegalArgumentException e) {
                findings.add(method, attribute + " = \"" + text + "\". " + e.getMessage());
                return null;
            }
        }
    }
}
