package dev.distlock.aop;

import dev.distlock.LockTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all its annotations, and its return type, mean for one method. */
record LockOperation(List<LockClause> clauses, ResultKind result) {

    @Nullable
    Object run(Call call, LockTemplate locks) throws Throwable {
        return result.run(call, clauses, locks);
    }
}
