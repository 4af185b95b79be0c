package dev.distlock.aop;

import dev.distlock.LockTemplate;
import org.jspecify.annotations.Nullable;

/**
 * What its annotations of one kind, and its return type, mean for one method.
 *
 * @param inner the same for the next kind that it has
 */
record LockOperation(
        Guard.Source guards, ResultKind result, @Nullable LockOperation inner) {

    LockOperation around(@Nullable LockOperation next) {
        return new LockOperation(guards, result, next);
    }

    @Nullable
    Object run(Call call, LockTemplate locks) throws Throwable {
        return result.run(inner == null ? call : call.with(() -> inner.run(call, locks)), guards, locks);
    }
}
