package dev.distlock.aop;

import java.lang.annotation.Annotation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Keeps in a native image a bean's locked methods, their fallbacks, and what their expressions may call. */
final class LockedBeanHints implements BeanRegistrationAotProcessor {

    /** A match inside a literal costs only a needless hint. */
    private static final Pattern BEAN_REFERENCE = Pattern.compile("@(?:'([^']+)'|([\\w$]+))");

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        Collection<LockedMethod> methods = LockedMethod.allOf(bean.getBeanClass());
        if (methods.isEmpty()) {
            return null;
        }
        return (generation, code) -> {
            ReflectionHints hints = generation.getRuntimeHints().reflection();
            for (LockedMethod locked : methods) {
                hints.registerMethod(locked.method(), ExecutableMode.INVOKE);
                hints.registerMethod(locked.declaration(), ExecutableMode.INVOKE);
                locked.locks().forEach(lock -> registerFallback(hints, locked.type(), lock.fallback()));
                for (Annotation annotation : locked.annotations()) {
                    Map<String, @Nullable Object> attributes = AnnotationUtils.getAnnotationAttributes(annotation);
                    for (String expression : List.of("key", "condition", "fingerprint")) {
                        registerExpression(
                                hints, locked, Objects.toString(attributes.get(expression), ""), bean.getBeanFactory());
                    }
                }
                if (locked.kind() == Kind.IDEMPOTENCY) {
                    new BindingReflectionHintsRegistrar()
                            .registerReflectionHints(hints, locked.method().getGenericReturnType());
                }
            }
        };
    }

    private static void registerFallback(ReflectionHints hints, Class<?> type, String name) {
        ReflectionUtils.doWithMethods(
                type,
                method -> hints.registerMethod(method, ExecutableMode.INVOKE)
                        .registerMethod(ClassUtils.getInterfaceMethodIfPossible(method, type), ExecutableMode.INVOKE),
                method -> method.getName().equals(name));
    }

    /** The arguments' properties to any depth, and the methods of the arguments, the bean and the beans it names. */
    private static void registerExpression(ReflectionHints hints, LockedMethod locked, String text, BeanFactory beans) {
        if (text.isEmpty()) {
            return;
        }
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(hints, locked.method().getGenericParameterTypes());
        Stream<Class<?>> named = BEAN_REFERENCE
                .matcher(text)
                .results()
                .map(reference -> Objects.requireNonNullElse(reference.group(1), reference.group(2)))
                .filter(beans::containsBean)
                .<Class<?>>map(beans::getType)
                .filter(Objects::nonNull);
        Stream.concat(Stream.concat(Stream.of(locked.method().getParameterTypes()), Stream.of(locked.type())), named)
                .filter(type -> !type.isPrimitive())
                .forEach(type -> hints.registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS));
    }
}
