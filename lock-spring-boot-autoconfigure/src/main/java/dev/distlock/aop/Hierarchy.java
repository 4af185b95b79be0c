package dev.distlock.aop;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.ReflectionUtils;

/** The types and methods of a bean's class, nearest first. Plain loops, because every bean passes through here. */
final class Hierarchy {

    private Hierarchy() {}

    /** The class, its superclasses but {@code Object}, and then all their interfaces. */
    static List<Class<?>> of(Class<?> type) {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> each = type; each != null && each != Object.class; each = each.getSuperclass()) {
            types.add(each);
        }
        for (int i = 0; i < types.size(); i++) {
            for (Class<?> contract : types.get(i).getInterfaces()) {
                if (!types.contains(contract)) {
                    types.add(contract);
                }
            }
        }
        return types;
    }

    /** What these types declare, without the methods that a compiler adds. */
    static List<Method> methodsOf(List<Class<?>> types) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> type : types) {
            // Spring has these cached, with their annotations parsed, and adds the default methods of interfaces.
            for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
                if (method.getDeclaringClass() == type && ReflectionUtils.USER_DECLARED_METHODS.matches(method)) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }
}
