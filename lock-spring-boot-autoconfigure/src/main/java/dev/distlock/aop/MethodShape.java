package dev.distlock.aop;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;

/** Finds what about a method's signature would let its work run without the lock. */
final class MethodShape {

    private MethodShape() {}

    static List<String> problemsOf(LockedMethod locked) {
        Method method = locked.method();
        List<String> problems = new ArrayList<>();
        if (!isInterceptable(method, locked.type())) {
            problems.add("It is " + obstacle(method) + ", so no proxy can intercept it and it would run "
                    + locked.kind().unguarded
                    + ". Make it a public instance method that is not final, and call it from another bean.");
        }
        if (Callbacks.goesPastTheProxy(method)) {
            problems.add(calledPastTheProxy(locked.kind()));
        }
        try {
            ReturnTypes.kindOf(locked);
        } catch (IllegalArgumentException unfollowable) {
            problems.add(String.valueOf(unfollowable.getMessage()));
        }
        return problems;
    }

    static String calledPastTheProxy(Kind kind) {
        return "The container calls it past the proxy, so it would run " + kind.unguarded + ". Use " + kind.template
                + " in it, or listen for ApplicationReadyEvent or ContextClosedEvent instead.";
    }

    /** Whether a proxy for a bean of this type can override the method. */
    static boolean isInterceptable(Method method, Class<?> type) {
        int modifiers = method.getModifiers();
        if (Modifier.isPrivate(modifiers) || Modifier.isStatic(modifiers)) {
            return false;
        }
        if (Modifier.isFinal(modifiers)) {
            // Such a bean is proxied by its interfaces, and all its methods are final.
            return Proxy.isProxyClass(type);
        }
        return Modifier.isPublic(modifiers)
                || Modifier.isProtected(modifiers)
                || method.getDeclaringClass().getPackageName().equals(type.getPackageName());
    }

    /** With the type variables that the bean's class fills in. */
    static Class<?> returnType(Method method, Class<?> type) {
        return ResolvableType.forMethodReturnType(method, type).resolve(method.getReturnType());
    }

    /** What the method's work gives, with the same filled in. */
    static Type valueType(LockedMethod locked) {
        Type declared = ResolvableType.forMethodReturnType(locked.method(), locked.type())
                .getType();
        return ReturnTypes.kindOf(locked)
                .valueIn(ResolvableType.forType(GenericTypeResolver.resolveType(declared, locked.type())))
                .getType();
    }

    private static String obstacle(Method method) {
        int modifiers = method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        return modifiers != 0 ? Modifier.toString(modifiers) : "package-private in another package";
    }
}
