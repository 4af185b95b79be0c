package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockCallback;
import dev.distlock.LockHandle;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What all its annotations mean for one method: one request, so that it takes all their locks or none. */
record LockOperation(List<LockClause> clauses) {

    /** What one annotation asks of one call. */
    private record Demand(LockRequest request, BusyPolicy onBusy) {}

    @Nullable
    Object run(Call call, LockTemplate locks) throws Throwable {
        List<Demand> demands = new ArrayList<>(clauses.size());
        LockRequest all = null;
        for (LockClause clause : clauses) {
            if (clause.condition().test(call)) {
                LockRequest request = clause.request().apply(call);
                demands.add(new Demand(request, clause.onBusy()));
                all = all == null ? request : all.and(request);
            }
        }
        if (all == null) {
            return call.body().proceed();
        }
        GuardedBody body = new GuardedBody(call.body());
        try {
            return locks.execute(all, body);
        } catch (LockBusyException busy) {
            if (body.entered) {
                throw busy;
            }
            return policyFor(busy, all, demands).resultInstead(call, busy);
        }
    }

    /** Where two annotations name the busy lock, it is that of the one on whose terms it was asked for. */
    private static BusyPolicy policyFor(LockBusyException busy, LockRequest all, List<Demand> demands) {
        LockOptions asked = optionsOf(busy.getLockName(), all);
        return demands.stream()
                .filter(demand -> Objects.equals(asked, optionsOf(busy.getLockName(), demand.request())))
                .findFirst()
                .orElseThrow(() -> busy)
                .onBusy();
    }

    private static @Nullable LockOptions optionsOf(String name, LockRequest request) {
        int index = request.getNames().indexOf(name);
        return index < 0 ? null : request.getOptions().get(index);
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
