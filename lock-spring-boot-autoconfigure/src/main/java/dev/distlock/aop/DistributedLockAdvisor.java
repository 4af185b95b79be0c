package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.aspectj.AspectJExpressionPointcut;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Brings to the aspect exactly those locked methods that its pointcut cannot see: the ones annotated on an interface,
 * on a superclass, on their class, through a composed annotation or more than once, and those with no lock but another
 * annotation.
 */
public final class DistributedLockAdvisor extends StaticMethodMatcherPointcutAdvisor {

    private static final long serialVersionUID = 1L;

    private final AspectJExpressionPointcut seenByAspect = new AspectJExpressionPointcut();

    /** The aspect is fetched late, since advisors are made before the beans behind it can be post-processed. */
    public DistributedLockAdvisor(BeanFactory beans) {
        SingletonSupplier<DistributedLockAspect> aspect =
                SingletonSupplier.of(() -> beans.getBean(DistributedLockAspect.class));
        seenByAspect.setBeanFactory(beans);
        seenByAspect.setExpression(DistributedLockAspect.POINTCUT);
        setOrder(DistributedLockAspect.ORDER);
        setClassFilter(type -> !LockedMethod.allOf(type).isEmpty());
        setAdvice((MethodInterceptor) invocation -> {
            ProxyMethodInvocation proxied = (ProxyMethodInvocation) invocation;
            Object target = requireNonNull(invocation.getThis());
            // An invocation remembers how far it has got, so a second subscription would skip the inner advice.
            Call.Body body = () -> proxied.invocableClone().proceed();
            Call call = new Call(proxied.getProxy(), target, invocation.getArguments(), proxied, body);
            return aspect.obtain().invoke(invocation.getMethod(), call);
        });
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        // AspectJ turns down a lambda by its class, though it would match the method.
        return !LockedMethod.find(method, targetClass).isEmpty()
                && !(seenByAspect.matches(targetClass) && seenByAspect.matches(method, targetClass));
    }
}
