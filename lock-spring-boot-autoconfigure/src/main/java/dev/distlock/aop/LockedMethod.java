package dev.distlock.aop;

import dev.distlock.DistributedLock;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;

/**
 * A bean's method with its annotations of one kind, wherever in its hierarchy they stand.
 *
 * @param type the bean's class
 * @param method the method that runs
 * @param declaration the nearest method that carries the annotations, or whose type does: the same one, or one that it
 *     overrides
 */
record LockedMethod(Class<?> type, Method method, Method declaration, Kind kind, List<Annotation> annotations) {

    private static final Map<Class<?>, Map<Method, Map<Kind, LockedMethod>>> BY_CLASS =
            new ConcurrentReferenceHashMap<>();

    /** A method is there once for each kind of annotation that it has. */
    static Collection<LockedMethod> allOf(Class<?> beanClass) {
        Map<Method, Map<Kind, LockedMethod>> index = index(beanClass);
        return index.isEmpty()
                ? List.of()
                : index.values().stream()
                        .flatMap(kinds -> kinds.values().stream())
                        .toList();
    }

    /** In the order of their kinds. */
    static List<LockedMethod> find(Method invoked, Class<?> beanClass) {
        Method method = AopUtils.getMostSpecificMethod(invoked, beanClass);
        return List.copyOf(index(beanClass).getOrDefault(method, Map.of()).values());
    }

    private static Map<Method, Map<Kind, LockedMethod>> index(Class<?> beanClass) {
        return BY_CLASS.computeIfAbsent(ClassUtils.getUserClass(beanClass), LockedMethod::scan);
    }

    // Starts from the class, not from each method: an inherited method may implement an interface that the class
    // which declares it has never heard of.
    private static Map<Method, Map<Kind, LockedMethod>> scan(Class<?> type) {
        List<Class<?>> hierarchy = Hierarchy.of(type);
        Map<Method, Map<Kind, LockedMethod>> found = new LinkedHashMap<>();
        Function<Method, Map<Kind, LockedMethod>> kindsOf =
                method -> found.computeIfAbsent(method, absent -> new EnumMap<>(Kind.class));
        for (Method declaration : Hierarchy.methodsOf(hierarchy)) {
            for (Kind kind : LockAnnotations.kindsOn(declaration)) {
                Method method = AopUtils.getMostSpecificMethod(declaration, type);
                LockedMethod own =
                        new LockedMethod(type, method, declaration, kind, LockAnnotations.on(declaration, kind));
                kindsOf.apply(method).merge(kind, own, LockedMethod::with);
            }
        }
        for (LockedMethod covered : ClassLocks.methodsOf(type, hierarchy)) {
            kindsOf.apply(covered.method).putIfAbsent(covered.kind, covered);
        }
        return found;
    }

    /** The same method, as another kind of annotation has it. */
    Optional<LockedMethod> sibling(Kind other) {
        return Optional.ofNullable(index(type).getOrDefault(method, Map.of()).get(other));
    }

    /** Empty for another kind. */
    List<DistributedLock> locks() {
        return annotations.stream()
                .filter(DistributedLock.class::isInstance)
                .map(DistributedLock.class::cast)
                .toList();
    }

    /**
     * The nearest declaration overrides those above it, but unrelated interfaces each get the lock that they ask for.
     */
    private LockedMethod with(LockedMethod later) {
        Class<?> mine = declaration.getDeclaringClass();
        Class<?> theirs = later.declaration.getDeclaringClass();
        if (!mine.isInterface() || theirs.isAssignableFrom(mine)) {
            return this;
        }
        if (mine.isAssignableFrom(theirs)) {
            return later;
        }
        return new LockedMethod(
                type,
                method,
                declaration,
                kind,
                Stream.concat(annotations.stream(), later.annotations.stream())
                        .distinct()
                        .toList());
    }

    /** {@code <class>#<method>}, and the same in every JVM, which the name of a generated class is not. */
    String qualifiedName() {
        Class<?> owner = Proxy.isProxyClass(type) || type.isSynthetic() ? declaration.getDeclaringClass() : type;
        return owner.getName() + "#" + method.getName();
    }

    String parameterList() {
        return parameterList(method);
    }

    static String parameterList(Executable method) {
        return Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", ", "(", ")"));
    }

    @Override
    public String toString() {
        return qualifiedName() + parameterList();
    }
}
