package dev.distlock.aop;

import dev.distlock.LockTemplate;
import java.lang.reflect.Method;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.reflect.MethodSignature;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Runs each annotated method under its lock: inside {@code @Async} and retry, outside caching and transactions. */
@Aspect
@Order(DistributedLockAspect.ORDER)
public class DistributedLockAspect {

    /** Caching and transactions come last by default. Spring Retry has this same order, and wins by being older. */
    static final int ORDER = Ordered.LOWEST_PRECEDENCE - 1;

    /** Unlike {@code @annotation(..)}, this is matched once for a method and not again at every call. */
    static final String POINTCUT = "execution(@dev.distlock.DistributedLock * *(..))";

    private final LockTemplate locks;
    private final LockOperationSource operations;

    public DistributedLockAspect(LockTemplate locks, LockOperationSource operations) {
        this.locks = locks;
        this.operations = operations;
    }

    @Around(POINTCUT)
    public @Nullable Object lock(ProceedingJoinPoint point) throws Throwable {
        Method method = ((MethodSignature) point.getSignature()).getMethod();
        return invoke(method, new Call(point.getThis(), point.getTarget(), point.getArgs(), null, point::proceed));
    }

    @Nullable
    Object invoke(Method method, Call call) throws Throwable {
        return operations.get(method, call.target().getClass()).run(call, locks);
    }
}
