package dev.distlock.aop;

import dev.distlock.aop.bytecode.SelfCalls;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.aop.support.AopUtils;

/** Finds where a bean calls its own locked method, which goes past the proxy, without having that lock already. */
final class SelfInvocationCheck {

    private final Class<?> type;
    private final Findings findings;
    private final List<Class<?>> hierarchy;
    private final List<Method> methods;
    private final SelfCalls calls;

    /** By each name and descriptor that a call may use: an override of a generic method has several. */
    private final Map<String, List<LockedMethod>> locked = new HashMap<>();

    SelfInvocationCheck(Class<?> type, Findings findings) {
        this.type = type;
        this.findings = findings;
        this.hierarchy = Hierarchy.of(type);
        this.methods = Hierarchy.methodsOf(hierarchy);
        this.calls = new SelfCalls(hierarchy);
    }

    void run() {
        Set<String> names = new HashSet<>();
        LockedMethod.allOf(type).forEach(method -> names.add(method.method().getName()));
        for (Method method : methods) {
            if (names.contains(method.getName())) {
                locked.computeIfAbsent(SelfCalls.signature(method), absent -> new ArrayList<>())
                        .addAll(LockedMethod.find(method, type));
            }
        }
        for (Class<?> each : hierarchy) {
            for (Constructor<?> constructor : each.getDeclaredConstructors()) {
                check(constructor);
            }
        }
        for (Method method : methods) {
            if (!Modifier.isPrivate(method.getModifiers())) {
                check(method);
            }
        }
        // A private method counts as part of its callers, unless it has none or the container calls it too.
        for (Method method : methods) {
            if (Modifier.isPrivate(method.getModifiers())
                    && (!calls.hasReached(method) || Callbacks.includes(method))) {
                check(method);
            }
        }
    }

    private void check(Executable caller) {
        if (Modifier.isStatic(caller.getModifiers()) || isOverridden(caller)) {
            return;
        }
        for (SelfCalls.SelfCall call : calls.from(caller)) {
            for (LockedMethod callee : locked.getOrDefault(call.signature(), List.of())) {
                if (!isCovered(caller, callee, call)) {
                    findings.add(
                            describe(caller),
                            "It calls " + callee.method().getName() + callee.parameterList() + " on this ("
                                    + call.place() + (call.elsewhere() ? ", on another thread" : "")
                                    + "), which goes past the proxy and "
                                    + (callee.kind() == Kind.LOCK ? "takes no lock" : "runs " + callee.kind().unguarded)
                                    + ". Call it through an injected @Lazy self"
                                    + (callee.kind() == Kind.IDEMPOTENCY
                                            ? ", or move it to another bean"
                                            : ", move it to another bean, or give the caller the same "
                                                    + callee.kind().noun)
                                    + ". If that is intended, set distributed-lock.check-self-invocation=false.");
                }
            }
        }
    }

    /** Such a method runs only as part of one that calls it with {@code super}. */
    private boolean isOverridden(Executable caller) {
        return caller instanceof Method method
                && method.getDeclaringClass() != type
                && !AopUtils.getMostSpecificMethod(method, type).equals(method);
    }

    private boolean isCovered(Executable caller, LockedMethod callee, SelfCalls.SelfCall call) {
        return caller instanceof Method method
                && LockedMethod.find(method, type).stream()
                        .anyMatch(holder -> holder.kind() == callee.kind() && covers(holder, callee, call));
    }

    private static boolean covers(LockedMethod holder, LockedMethod callee, SelfCalls.SelfCall call) {
        return switch (callee.kind()) {
            // The call from outside has been counted.
            case RATE_LIMIT -> holder.annotations().equals(callee.annotations());
            case IDEMPOTENCY -> false;
            // A caller that is over when it returns may leave the work behind.
            case LOCK ->
                (!(call.elsewhere() || ReturnTypes.isAsync(callee.method().getReturnType()))
                                || ReturnTypes.isAsync(holder.method().getReturnType()))
                        && SameLock.covers(holder, callee, call.passedOn());
        };
    }

    private static String describe(Executable caller) {
        String name = caller instanceof Method ? "#" + caller.getName() : "";
        return caller.getDeclaringClass().getName() + name + LockedMethod.parameterList(caller);
    }
}
