package dev.distlock.aop;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;

/**
 * Reads the annotations of this library that stand on one method or type: plain, repeated or composed, but not
 * inherited.
 */
final class LockAnnotations {

    /** Merging is slow, and nearly every annotation in an application has nothing to do with locks. */
    private static final ClassValue<Boolean> MAY_LOCK = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> annotation) {
            return mayLock(annotation, new HashSet<>());
        }
    };

    private LockAnnotations() {}

    static List<Kind> kindsOn(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (MAY_LOCK.get(annotation.annotationType())) {
                MergedAnnotations all = MergedAnnotations.from(element);
                return Arrays.stream(Kind.values())
                        .filter(kind -> all.isPresent(kind.annotation))
                        .toList();
            }
        }
        return List.of();
    }

    static List<Annotation> on(AnnotatedElement element, Kind kind) {
        return MergedAnnotations.from(element).stream(kind.annotation)
                .<Annotation>map(MergedAnnotation::synthesize)
                .distinct()
                .toList();
    }

    private static boolean mayLock(Class<?> annotation, Set<Class<?>> seen) {
        if (Kind.of(annotation) != null) {
            return true;
        }
        if (!seen.add(annotation)) {
            return false;
        }
        for (Annotation meta : annotation.getDeclaredAnnotations()) {
            if (mayLock(meta.annotationType(), seen)) {
                return true;
            }
        }
        // The container of a repeated annotation.
        Method value = ReflectionUtils.findMethod(annotation, "value");
        Class<?> element = value == null ? null : value.getReturnType().getComponentType();
        return element != null && element.isAnnotation() && mayLock(element, seen);
    }
}
