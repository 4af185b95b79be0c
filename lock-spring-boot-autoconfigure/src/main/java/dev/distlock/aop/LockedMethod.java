package dev.distlock.aop;

import dev.distlock.DistributedLock;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ConcurrentReferenceHashMap;

/**
 * A bean's method that asks for a lock, wherever in its hierarchy the annotation stands.
 *
 * @param type the bean's class
 * @param method the method that runs
 * @param declaration the nearest method that carries the annotations, or whose type does: the same one, or one that it
 *     overrides
 */
record LockedMethod(Class<?> type, Method method, Method declaration, List<DistributedLock> annotations) {

    private static final Map<Class<?>, Map<Method, LockedMethod>> BY_CLASS = new ConcurrentReferenceHashMap<>();

    static Collection<LockedMethod> allOf(Class<?> beanClass) {
        return index(beanClass).values();
    }

    static Optional<LockedMethod> find(Method invoked, Class<?> beanClass) {
        Method method = AopUtils.getMostSpecificMethod(invoked, beanClass);
        return Optional.ofNullable(index(beanClass).get(method));
    }

    private static Map<Method, LockedMethod> index(Class<?> beanClass) {
        return BY_CLASS.computeIfAbsent(ClassUtils.getUserClass(beanClass), LockedMethod::scan);
    }

    // Starts from the class, not from each method: an inherited method may implement an interface that the class
    // which declares it has never heard of.
    private static Map<Method, LockedMethod> scan(Class<?> type) {
        List<Class<?>> hierarchy = Hierarchy.of(type);
        Map<Method, LockedMethod> found = new LinkedHashMap<>();
        for (Method declaration : Hierarchy.methodsOf(hierarchy)) {
            List<DistributedLock> annotations = LockAnnotations.on(declaration);
            if (!annotations.isEmpty()) {
                Method method = AopUtils.getMostSpecificMethod(declaration, type);
                found.merge(method, new LockedMethod(type, method, declaration, annotations), LockedMethod::with);
            }
        }
        for (LockedMethod covered : ClassLocks.methodsOf(type, hierarchy)) {
            found.putIfAbsent(covered.method, covered);
        }
        return found;
    }

    /** The nearest declaration overrides those above it, but unrelated interfaces each get the lock that they ask for. */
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
