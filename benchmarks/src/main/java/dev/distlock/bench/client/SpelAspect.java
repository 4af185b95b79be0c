package dev.distlock.bench.client;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.Expression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** The aspect that users write for a library with no annotation: a Spring proxy, and SpEL that is parsed once. */
final class SpelAspect implements MethodInterceptor {

    @Retention(RetentionPolicy.RUNTIME)
    @interface Guarded {
        String key();
    }

    public static class Service {
        @Guarded(key = "#p0")
        public void call(String name, Runnable body) {
            body.run();
        }
    }

    private final ParameterNameDiscoverer parameters = new DefaultParameterNameDiscoverer();
    private final Map<Method, Expression> keys = new ConcurrentHashMap<>();
    private final Function<String, Runnable> enter;

    private SpelAspect(Function<String, Runnable> enter) {
        this.enter = enter;
    }

    /** {@code enter} gets the key before the method runs, and returns what to do after it. */
    static Guard guard(Function<String, Runnable> enter) {
        ProxyFactory proxies = new ProxyFactory(new Service());
        proxies.addAdvice(new SpelAspect(enter));
        Service service = (Service) proxies.getProxy();
        return (claim, body) -> service.call(claim.name(), body);
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Expression key = keys.computeIfAbsent(
                call.getMethod(),
                method -> new SpelExpressionParser()
                        .parseExpression(Objects.requireNonNull(method.getAnnotation(Guarded.class))
                                .key()));
        var context =
                new MethodBasedEvaluationContext(call.getThis(), call.getMethod(), call.getArguments(), parameters);
        Runnable leave = enter.apply(Objects.requireNonNull(key.getValue(context, String.class)));
        try {
            return call.proceed();
        } finally {
            leave.run();
        }
    }
}
