package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.DistributedLock;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;

/** Reads a method's annotations into a {@link LockOperation}, or says everything that is wrong with them. */
final class LockOperationParser {

    private final Environment environment;
    private final MethodExpressionParser expressions;
    private final LockOverrides overrides;
    private final Consumer<LockOptions> backend;

    LockOperationParser(ApplicationContext context, Consumer<LockOptions> backend) {
        this.backend = backend;
        this.environment = context.getEnvironment();
        this.expressions = new MethodExpressionParser(context);
        this.overrides = new LockOverrides(environment, this::resolve);
    }

    LockOperation parse(LockedMethod method) {
        Findings findings = new Findings();
        MethodShape.problemsOf(method).forEach(problem -> findings.add(method, problem));
        List<LockClause> clauses = new ArrayList<>();
        List<LockRequest> trials = new ArrayList<>();
        for (DistributedLock lock : method.annotations()) {
            findings.gather(() -> clauses.add(parse(lock, method, trials::add)));
        }
        try {
            var unused = trials.stream().reduce(LockRequest::and);
        } catch (IllegalArgumentException e) {
            findings.add(method, "Its annotations disagree. " + e.getMessage());
        }
        for (LockRequest trial : trials) {
            try {
                trial.getOptions().forEach(backend);
            } catch (IllegalArgumentException e) {
                findings.add(method, String.valueOf(e.getMessage()));
            }
        }
        findings.throwIfAny();
        return new LockOperation(List.copyOf(clauses), ResultKind.of(method.method(), method.type()));
    }

    List<String> unusedOverrides() {
        return overrides.unused();
    }

    /** Also gives a trial request, whose name is the same for annotations that always take the same lock. */
    private LockClause parse(DistributedLock lock, LockedMethod method, Consumer<LockRequest> trial) {
        Findings findings = new Findings();
        Attributes attributes = new Attributes(method, findings);
        String name = lock.name().isEmpty() && lock.key().isEmpty()
                ? method.qualifiedName()
                : attributes.read("name", lock.name(), this::name);
        KeyExpression key =
                attributes.read("key", lock.key(), text -> new KeyExpression(expressions.parse(text, method)));
        MethodExpression condition =
                attributes.read("condition", lock.condition(), text -> expressions.parse(text, method));
        Function<LockRequest, LockRequest> terms = terms(lock, name, problem -> findings.add(method, problem));
        BusyPolicy fallback = attributes.read("fallback", lock.fallback(), text -> Fallback.find(text, method));
        BusyPolicy onBusy = attributes.read("onBusy", lock.onBusy().name(), text -> BusyPolicy.of(lock, method));
        findings.throwIfAny();

        trial.accept(terms.apply(LockRequest.of(key == null ? requireNonNull(name) : name + ":" + lock.key())));
        return new LockClause(
                condition(condition, method),
                request(name, key, terms, method),
                fallback != null ? fallback : requireNonNull(onBusy));
    }

    private String name(String text) {
        return LockRequest.of(resolve(text)).getNames().get(0);
    }

    private Function<LockRequest, LockRequest> terms(
            DistributedLock lock, @Nullable String name, Consumer<String> problems) {
        Map<Term, Setting> overridden = name == null ? Map.of() : overrides.of(name, problems);
        Stream<Setting> own = Arrays.stream(Term.values())
                .filter(term -> !overridden.containsKey(term))
                .map(term -> new Setting(term, term.attribute, term.textIn(lock)));
        // Overrides come last, so that a clash is laid at the property's door.
        return Setting.combine(Stream.concat(own, overridden.values().stream()).toList(), this::resolve, problems);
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
            Function<LockRequest, LockRequest> terms,
            LockedMethod method) {
        if (key == null) {
            LockRequest constant = terms.apply(LockRequest.of(requireNonNull(name)));
            return call -> constant;
        }
        String prefix = name != null ? name + ":" : "";
        return naming(method, "key", call -> terms.apply(key.request(prefix, call)));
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
