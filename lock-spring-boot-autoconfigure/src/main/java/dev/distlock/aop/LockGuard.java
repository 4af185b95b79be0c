package dev.distlock.aop;

import dev.distlock.LockBusyException;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** One try at running a call under its locks: one request, so that it takes all of them or none. */
final class LockGuard implements Guard {

    /** What one annotation asks of one call. */
    private record Demand(LockRequest request, BusyPolicy onBusy) {}

    private final LockTemplate locks;
    private final LockRequest request;
    private final Call call;
    private final List<Demand> demands;

    /** Tells this lock's being busy from a nested lock's, which leaves the work half done. */
    private volatile boolean entered;

    private LockGuard(LockTemplate locks, LockRequest request, Call call, List<Demand> demands) {
        this.locks = locks;
        this.request = request;
        this.call = call;
        this.demands = demands;
    }

    static Source source(List<LockClause> clauses) {
        return (call, locks) -> {
            List<Demand> demands = new ArrayList<>(clauses.size());
            LockRequest all = null;
            for (LockClause clause : clauses) {
                if (clause.condition().test(call)) {
                    LockRequest one = clause.request().apply(call);
                    demands.add(new Demand(one, clause.onBusy()));
                    all = all == null ? one : all.and(one);
                }
            }
            return all == null ? null : new LockGuard(locks, all, call, demands);
        };
    }

    @Override
    @SuppressWarnings("NullAway") // It does not read the nullness of a type argument.
    public @Nullable Object around(Call.Body work) throws Throwable {
        return locks.execute(request, lock -> enter(work::proceed));
    }

    @Override
    public CompletableFuture<Object> aroundStage(Start<CompletionStage<Object>> work) {
        return locks.executeAsync(request, lock -> enter(work));
    }

    @Override
    public Flux<Object> aroundStream(Start<Flux<Object>> work) {
        return locks.reactive().<Object>defer(request, lock -> enter(work));
    }

    private <T> T enter(Start<T> work) throws Throwable {
        entered = true;
        return work.run();
    }

    /** Where two annotations name the busy lock, the policy is that of the one on whose terms it was asked for. */
    @Override
    public @Nullable Object resultInstead(LockBusyException busy) throws Throwable {
        if (entered) {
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
