package dev.distlock.aop;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.Idempotent;
import dev.distlock.LockOptions;
import dev.distlock.RateLimited;
import dev.distlock.RateLimiter;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Reads a method's annotations into a {@link LockOperation}, or says everything that is wrong with them. */
final class LockOperationParser {

    private final Environment environment;
    private final MethodExpressionParser expressions;
    private final LockClauses locks;

    private final Supplier<RateLimiter> limiter;
    private final Supplier<IdempotencyTemplate> idempotency;

    LockOperationParser(ApplicationContext context, Consumer<LockOptions> backend) {
        this.environment = context.getEnvironment();
        this.expressions = new MethodExpressionParser(context);
        this.locks = new LockClauses(new LockOverrides(environment, this::resolve), this::resolve, backend);
        this.limiter = SingletonSupplier.of(() -> context.getBean(RateLimiter.class))::obtain;
        this.idempotency = SingletonSupplier.of(() -> context.getBean(IdempotencyTemplate.class))::obtain;
    }

    LockOperation parse(LockedMethod method) {
        Findings findings = new Findings();
        MethodShape.problemsOf(method).forEach(problem -> findings.add(method, problem));
        if (method.kind() != Kind.LOCK && method.annotations().size() > 1) {
            findings.add(
                    method,
                    "It has several @" + method.kind().annotation.getSimpleName()
                            + " annotations, and only locks can be combined. Keep one.");
        }
        List<Guard.Source> guards = new ArrayList<>(1);
        findings.gather(() -> guards.add(guards(method)));
        findings.throwIfAny();
        return new LockOperation(guards.get(0), ReturnTypes.kindOf(method), null);
    }

    private Guard.Source guards(LockedMethod method) {
        Supplier<Attributes> attributes = () -> new Attributes(method, expressions, this::resolve);
        Annotation first = method.annotations().get(0);
        return switch (method.kind()) {
            case LOCK -> LockGuard.source(locks.parse(method, attributes));
            case RATE_LIMIT -> RateGuard.parse((RateLimited) first, attributes.get(), limiter);
            case IDEMPOTENCY ->
                IdempotentGuard.parse(
                        (Idempotent) first, attributes.get(), () -> MethodShape.valueType(method), idempotency);
        };
    }

    List<String> unusedOverrides() {
        return locks.overrides().unused();
    }

    private String resolve(String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ". Set the property, or give it a default.", e);
        }
    }
}
