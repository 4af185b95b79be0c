package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method whose caller waits for the lock, and runs the body itself. */
interface BlockingResult extends ResultKind {

    /** The last step under the lock: makes sure that no work escapes it in what the method has returned. */
    @Nullable
    Object settle(@Nullable Object returned, LockRequest held, LockTemplate locks) throws Throwable;

    @Override
    @SuppressWarnings("NullAway") // It does not read the nullness of a type argument.
    default @Nullable Object run(Call call, List<LockClause> clauses, LockTemplate locks) throws Throwable {
        Attempt attempt = new Attempt(clauses, call);
        LockRequest request = attempt.request;
        if (request == null) {
            return attempt.proceed();
        }
        try {
            return locks.execute(request, lock -> settle(attempt.proceed(), request, locks));
        } catch (LockBusyException busy) {
            return attempt.resultInstead(busy);
        }
    }
}
