package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.DistributedLock;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import dev.distlock.OnBusy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a method's lock annotations, or says everything that is wrong with them.
 *
 * @param backend throws {@link IllegalArgumentException} for terms that it cannot keep
 */
record LockClauses(LockOverrides overrides, UnaryOperator<String> placeholders, Consumer<LockOptions> backend) {

    List<LockClause> parse(LockedMethod method, Supplier<Attributes> attributes) {
        Findings findings = new Findings();
        List<LockClause> clauses = new ArrayList<>();
        List<LockRequest> trials = new ArrayList<>();
        for (DistributedLock lock : method.locks()) {
            findings.gather(() -> clauses.add(parse(lock, attributes.get(), trials::add)));
        }
        try {
            var unused = trials.stream().reduce(LockRequest::and);
        } catch (IllegalArgumentException e) {
            findings.add(method, "Its annotations disagree. " + e.getMessage());
        }
        trials.forEach(trial -> findings.check(method, () -> trial.getOptions().forEach(backend)));
        findings.throwIfAny();
        return List.copyOf(clauses);
    }

    /** Also gives a trial request, whose name is the same for annotations that always take the same lock. */
    private LockClause parse(DistributedLock lock, Attributes attributes, Consumer<LockRequest> trial) {
        LockedMethod method = attributes.method;
        String name =
                lock.name().isEmpty() && lock.key().isEmpty() ? method.qualifiedName() : attributes.name(lock.name());
        KeyExpression key = attributes.key(lock.key());
        Predicate<Call> condition = attributes.condition(lock.condition());
        Function<LockRequest, LockRequest> terms =
                terms(lock, name, problem -> attributes.findings.add(method, problem));
        BusyPolicy fallback = attributes.read("fallback", lock.fallback(), text -> Fallback.find(text, method));
        BusyPolicy onBusy = attributes.read("onBusy", lock.onBusy().name(), text -> BusyPolicy.of(lock, method));
        if ((fallback != null || lock.onBusy() == OnBusy.SKIP)
                && method.sibling(Kind.IDEMPOTENCY).isPresent()) {
            attributes.findings.add(
                    method,
                    "@Idempotent would record a call that found its lock busy as done. Remove onBusy and fallback, and catch LockBusyException in the caller.");
        }
        attributes.findings.throwIfAny();
        String tag = Objects.requireNonNullElse(name, method.qualifiedName());
        trial.accept(terms.apply(LockRequest.of(key == null ? requireNonNull(name) : name + ":" + lock.key())));
        return new LockClause(
                condition,
                request(name, key, terms.andThen(request -> request.tag(tag)), attributes),
                fallback != null ? fallback : requireNonNull(onBusy));
    }

    private Function<LockRequest, LockRequest> terms(
            DistributedLock lock, @Nullable String name, Consumer<String> problems) {
        Map<Term, Setting> overridden = name == null ? Map.of() : overrides.of(name, problems);
        Stream<Setting> own = Arrays.stream(Term.values())
                .filter(term -> !overridden.containsKey(term))
                .map(term -> new Setting(term, term.attribute, term.textIn(lock)));
        // Overrides come last, so that a clash is laid at the property's door.
        return Setting.combine(Stream.concat(own, overridden.values().stream()).toList(), placeholders, problems);
    }

    private static Function<Call, LockRequest> request(
            @Nullable String name,
            @Nullable KeyExpression key,
            Function<LockRequest, LockRequest> terms,
            Attributes attributes) {
        if (key == null) {
            LockRequest constant = terms.apply(LockRequest.of(requireNonNull(name)));
            return call -> constant;
        }
        String prefix = name != null ? name + ":" : "";
        return attributes.naming("key", call -> terms.apply(key.request(prefix, call)));
    }
}
