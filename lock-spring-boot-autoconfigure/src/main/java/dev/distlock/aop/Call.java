package dev.distlock.aop;

import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/**
 * One intercepted call, whether it came through the aspect or the advisor.
 *
 * @param invocation null for the aspect, which can look it up. For the advisor, a look-up would mostly throw.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every call.
record Call(
        Object proxy,
        Object target,
        @Nullable Object[] args,
        @Nullable ProxyMethodInvocation invocation,
        Body body) {

    /** The same call, for a body that runs after this thread has returned. */
    Call forAnyThread() {
        return with(ExposedInvocation.around(invocation, body));
    }

    Call with(Body other) {
        return new Call(proxy, target, args, invocation, other);
    }

    /** The rest of the advice, and then the method. It may proceed any number of times. */
    interface Body {
        @Nullable
        Object proceed() throws Throwable;
    }
}
