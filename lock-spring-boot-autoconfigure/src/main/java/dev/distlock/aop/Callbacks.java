package dev.distlock.aop;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.Aware;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.util.ReflectionUtils;

/** The methods that the JVM and the container call for their own ends, and that a lock on the class leaves alone. */
final class Callbacks {

    private static final List<Class<?>> TYPES =
            List.of(Object.class, AutoCloseable.class, SmartInitializingSingleton.class, Ordered.class);

    /** By name, because Jakarta's are optional. */
    private static final Set<String> ANNOTATIONS = Set.of(
            "jakarta.annotation.PostConstruct",
            "jakarta.annotation.PreDestroy",
            "jakarta.annotation.Resource",
            "jakarta.inject.Inject",
            "org.springframework.beans.factory.annotation.Autowired",
            "org.springframework.beans.factory.annotation.Value");

    private Callbacks() {}

    static boolean includes(Method declaration) {
        Class<?> owner = declaration.getDeclaringClass();
        return owner.isAssignableFrom(SmartLifecycle.class)
                || (Arrays.asList(owner.getInterfaces()).contains(Aware.class) && owner.isInterface())
                || TYPES.stream().anyMatch(type -> type.isAssignableFrom(owner) && declares(type, declaration))
                || declaration.isAnnotationPresent(Bean.class)
                || goesPastTheProxy(declaration);
    }

    /** Whether the container calls it on the bean itself. */
    static boolean goesPastTheProxy(Method declaration) {
        return Stream.of(InitializingBean.class, DisposableBean.class, AutoCloseable.class)
                        .anyMatch(type ->
                                type.isAssignableFrom(declaration.getDeclaringClass()) && declares(type, declaration))
                || Arrays.stream(declaration.getDeclaredAnnotations())
                        .anyMatch(annotation ->
                                ANNOTATIONS.contains(annotation.annotationType().getName()));
    }

    private static boolean declares(Class<?> type, Method method) {
        return ReflectionUtils.findMethod(type, method.getName(), method.getParameterTypes()) != null;
    }
}
