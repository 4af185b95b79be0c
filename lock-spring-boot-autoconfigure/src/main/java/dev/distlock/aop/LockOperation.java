package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockCallback;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one annotation means for one method, parsed and checked. */
record LockOperation(Predicate<Call> condition, Function<Call, LockRequest> request, BusyPolicy onBusy) {

    @Nullable
    Object run(Call call, LockTemplate locks) throws Throwable {
        if (!condition.test(call)) {
            return call.body().proceed();
        }
        LockRequest lock = request.apply(call);
        GuardedBody body = new GuardedBody(call.body());
        try {
            return locks.execute(lock, body);
        } catch (LockBusyException busy) {
            if (body.entered) {
                throw busy;
            }
            return onBusy.resultInstead(call, busy);
        }
    }

    /** Tells this lock's being busy from a nested lock's, which leaves the work half done. */
    private static final class GuardedBody implements LockCallback<@Nullable Object, Throwable> {

        private final Call.Body body;
        private boolean entered;

        GuardedBody(Call.Body body) {
            this.body = body;
        }

        @Override
        @SuppressWarnings("NullAway") // It does not read the nullness of a type argument.
        public @Nullable Object doWithLock(LockHandle lock) throws Throwable {
            entered = true;
            return body.proceed();
        }
    }
}
