package dev.distlock.aop;

import org.jspecify.annotations.Nullable;

/** One intercepted call, whether it came through the aspect or the advisor. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every call.
record Call(Object proxy, Object target, @Nullable Object[] args, Body body) {

    /** The same call, for a body that runs after this thread has returned. */
    Call forAnyThread() {
        return with(ExposedInvocation.around(body));
    }

    Call with(Body other) {
        return new Call(proxy, target, args, other);
    }

    /** The rest of the advice, and then the method. It may proceed any number of times. */
    interface Body {
        @Nullable
        Object proceed() throws Throwable;
    }
}
