package dev.distlock.aop;

import dev.distlock.DistributedLock;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.aop.support.AopUtils;

/** Spreads an annotation on a class or an interface over the methods that it covers, as {@code @Transactional} does. */
final class ClassLocks {

    private final Class<?> type;
    private final Kind kind;
    private final List<Class<?>> annotated;

    private ClassLocks(Class<?> type, Kind kind, List<Class<?>> annotated) {
        this.type = type;
        this.kind = kind;
        this.annotated = annotated;
    }

    static List<LockedMethod> methodsOf(Class<?> type, List<Class<?>> hierarchy) {
        Map<Kind, List<Class<?>>> annotated = new EnumMap<>(Kind.class);
        for (Class<?> each : hierarchy) {
            for (Kind kind : LockAnnotations.kindsOn(each)) {
                annotated.computeIfAbsent(kind, absent -> new ArrayList<>()).add(each);
            }
        }
        if (annotated.isEmpty()) {
            return List.of();
        }
        Map<Method, List<Method>> declarations = new LinkedHashMap<>();
        for (Method declaration : Hierarchy.methodsOf(hierarchy)) {
            if ((declaration.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0) {
                declarations
                        .computeIfAbsent(AopUtils.getMostSpecificMethod(declaration, type), any -> new ArrayList<>())
                        .add(declaration);
            }
        }

        List<LockedMethod> covered = new ArrayList<>();
        annotated.forEach((kind, owners) -> {
            ClassLocks locks = new ClassLocks(type, kind, owners);
            declarations.forEach((method, its) -> locks.cover(method, its).ifPresent(covered::add));
        });
        return covered;
    }

    private Optional<LockedMethod> cover(Method method, List<Method> declarations) {
        List<Class<?>> owners = ownersOf(method, declarations);
        List<Annotation> annotations = owners.stream()
                .flatMap(owner -> LockAnnotations.on(owner, kind).stream())
                .distinct()
                .toList();
        // A fallback runs because the lock is busy, so it must not ask for that lock again.
        if (owners.isEmpty()
                || declarations.stream().anyMatch(Callbacks::includes)
                || annotations.stream()
                        .anyMatch(each -> each instanceof DistributedLock lock
                                && lock.fallback().equals(method.getName()))) {
            return Optional.empty();
        }
        Method declaration = seenFrom(owners.get(0), declarations).orElse(method);
        return Optional.of(new LockedMethod(type, method, declaration, kind, annotations));
    }

    /** The nearest class; or else the interfaces that have the method; or else any that its class implements. */
    private List<Class<?>> ownersOf(Method method, List<Method> declarations) {
        List<Class<?>> above = annotated.stream()
                .filter(owner -> owner.isAssignableFrom(method.getDeclaringClass()))
                .toList();
        if (!above.isEmpty() && !above.get(0).isInterface()) {
            return List.of(above.get(0));
        }
        List<Class<?>> having = annotated.stream()
                .filter(owner ->
                        owner.isInterface() && seenFrom(owner, declarations).isPresent())
                .toList();
        // A generated class also declares the methods of its framework's own interfaces.
        List<Class<?>> contracts = having.isEmpty() && !Proxy.isProxyClass(type) ? above : having;
        return contracts.stream()
                .filter(owner -> contracts.stream().noneMatch(other -> other != owner && owner.isAssignableFrom(other)))
                .toList();
    }

    private static Optional<Method> seenFrom(Class<?> owner, List<Method> declarations) {
        return declarations.stream()
                .filter(declaration -> declaration.getDeclaringClass().isAssignableFrom(owner))
                .findFirst();
    }
}
