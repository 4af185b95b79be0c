package dev.distlock.aop;

import dev.distlock.LockRequest;
import java.util.function.Function;
import java.util.function.Predicate;

/** What one annotation means for one method, parsed and checked. */
record LockClause(Predicate<Call> condition, Function<Call, LockRequest> request, BusyPolicy onBusy) {}
