package dev.distlock.aop;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;

/**
 * Carries the invocation that inner aspects look up in a thread-local to a body that runs later. Spring exposes only
 * what it is about to proceed with, and the original would go through outer advice again: hence this stand-in.
 */
record ExposedInvocation(ProxyMethodInvocation original, Call.Body body) implements ProxyMethodInvocation {

    static Call.Body around(@Nullable ProxyMethodInvocation known, Call.Body body) {
        try {
            var current =
                    known != null ? known : (ProxyMethodInvocation) ExposeInvocationInterceptor.currentInvocation();
            return () -> ExposeInvocationInterceptor.INSTANCE.invoke(new ExposedInvocation(current, body));
        } catch (IllegalStateException outerAdviceChangedThreads) {
            return body;
        }
    }

    @Override
    public @Nullable Object proceed() throws Throwable {
        return body.proceed();
    }

    @Override
    public Object getProxy() {
        return original.getProxy();
    }

    @Override
    public MethodInvocation invocableClone() {
        return original.invocableClone();
    }

    @Override
    public MethodInvocation invocableClone(@Nullable Object... arguments) {
        return original.invocableClone(arguments);
    }

    @Override
    public void setArguments(@Nullable Object... arguments) {
        original.setArguments(arguments);
    }

    @Override
    public void setUserAttribute(String key, @Nullable Object value) {
        original.setUserAttribute(key, value);
    }

    @Override
    public @Nullable Object getUserAttribute(String key) {
        return original.getUserAttribute(key);
    }

    @Override
    public Method getMethod() {
        return original.getMethod();
    }

    @Override
    public @Nullable Object[] getArguments() {
        return original.getArguments();
    }

    @Override
    public @Nullable Object getThis() {
        return original.getThis();
    }

    @Override
    public AccessibleObject getStaticPart() {
        return original.getStaticPart();
    }
}
