package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One try at running a call under its locks: one request, so that it takes all of them or none. */
final class Attempt {

    /** What one annotation asks of one call. */
    private record Demand(LockRequest request, BusyPolicy onBusy) {}

    /** Null if no annotation's condition holds. */
    final @Nullable LockRequest request;

    private final Call call;
    private final List<Demand> demands;

    /** Tells this lock's being busy from a nested lock's, which leaves the work half done. */
    private volatile boolean entered;

    Attempt(List<LockClause> clauses, Call call) {
        this.call = call;
        this.demands = new ArrayList<>(clauses.size());
        LockRequest all = null;
        for (LockClause clause : clauses) {
            if (clause.condition().test(call)) {
                LockRequest one = clause.request().apply(call);
                demands.add(new Demand(one, clause.onBusy()));
                all = all == null ? one : all.and(one);
            }
        }
        this.request = all;
    }

    @Nullable
    Object proceed() throws Throwable {
        entered = true;
        return call.body().proceed();
    }

    /** Where two annotations name the busy lock, the policy is that of the one on whose terms it was asked for. */
    @Nullable
    Object resultInstead(LockBusyException busy) throws Throwable {
        if (entered || request == null) {
            throw busy;
        }
        LockOptions asked = optionsOf(busy.getLockName(), request);
        return demands.stream()
                .filter(demand -> Objects.equals(asked, optionsOf(busy.getLockName(), demand.request())))
                .findFirst()
                .orElseThrow(() -> busy)
                .onBusy()
                .resultInstead(call, busy);
    }

    private static @Nullable LockOptions optionsOf(String name, LockRequest request) {
        int index = request.getNames().indexOf(name);
        return index < 0 ? null : request.getOptions().get(index);
    }
}
