package dev.distlock.aop;

import dev.distlock.LockBusyException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/** Calls another method of the bean instead: through the proxy where it can, so that its own advice applies. */
final class Fallback implements BusyPolicy {

    private final Method method;
    private final @Nullable Method onProxy;

    private Fallback(Method method, Class<?> type) {
        this.method = method;
        this.onProxy = MethodShape.isInterceptable(method, type)
                ? ClassUtils.getInterfaceMethodIfPossible(method, type)
                : null;
    }

    static Fallback find(String name, LockedMethod locked) {
        Class<?> type = locked.type();
        Class<?> result = MethodShape.returnType(locked.method(), type);
        return Stream.of(locked.method(), locked.declaration())
                .map(Method::getParameterTypes)
                .flatMap(own -> Stream.of(withBusy(own, LockBusyException.class, locked.method()), own))
                .map(parameters -> ReflectionUtils.findMethod(type, name, parameters))
                .filter(Objects::nonNull)
                .filter(method -> !AopUtils.getMostSpecificMethod(method, type).equals(locked.method()))
                .filter(method -> ClassUtils.isAssignable(result, MethodShape.returnType(method, type)))
                .findFirst()
                .map(method -> new Fallback(method, type))
                .orElseThrow(() -> new IllegalArgumentException("The bean has no other method that matches. Declare "
                        + result.getSimpleName() + " " + name + locked.parameterList()
                        + ", with a last LockBusyException parameter if you like."));
    }

    @Override
    public @Nullable Object resultInstead(Call call, LockBusyException busy) throws Throwable {
        Object[] own = Arrays.copyOf(call.args(), call.args().length, Object[].class);
        Object[] args = method.getParameterCount() > own.length ? withBusy(own, busy, method) : own;
        return onProxy != null && onProxy.getDeclaringClass().isInstance(call.proxy())
                ? AopUtils.invokeJoinpointUsingReflection(call.proxy(), onProxy, args)
                : AopUtils.invokeJoinpointUsingReflection(call.target(), method, args);
    }

    /** It comes last, but for the hidden parameter of a suspending function. */
    private static <T> T[] withBusy(T[] own, T busy, Method method) {
        return ObjectUtils.addObjectToArray(
                own, busy, own.length - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0));
    }
}
