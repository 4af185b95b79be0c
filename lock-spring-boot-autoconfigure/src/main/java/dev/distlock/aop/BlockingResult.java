package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockTemplate;
import org.jspecify.annotations.Nullable;

/** A method whose caller waits for the guard, and runs the body itself. */
interface BlockingResult extends ResultKind {

    /** The last step under the guard: makes sure that no work escapes it, and gives the work's value. */
    default @Nullable Object settle(@Nullable Object returned, Guard held) throws Throwable {
        return returned;
    }

    /** The value as the method returns it. */
    default @Nullable Object declared(@Nullable Object value) {
        return value;
    }

    @Override
    default @Nullable Object run(Call call, Guard.Source guards, LockTemplate locks) throws Throwable {
        Guard guard = guards.guard(call, locks);
        if (guard == null) {
            return call.body().proceed();
        }
        try {
            return declared(guard.around(() -> settle(call.body().proceed(), guard)));
        } catch (LockBusyException busy) {
            return guard.resultInstead(busy);
        }
    }
}
