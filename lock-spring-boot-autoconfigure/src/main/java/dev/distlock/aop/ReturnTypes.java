package dev.distlock.aop;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;

/** Picks the {@link ResultKind} for a method's return type, and refuses one whose work could outlive its lock. */
final class ReturnTypes {

    private ReturnTypes() {}

    /** A rate limit is about the start of the work alone, so it takes any type. */
    static ResultKind kindOf(LockedMethod locked) {
        if (locked.kind() != Kind.RATE_LIMIT) {
            refuseWrappedWork(ResolvableType.forMethodReturnType(locked.method(), locked.type()));
        }
        try {
            ResultKind kind = kindOf(locked.method(), locked.type());
            return locked.kind() == Kind.RATE_LIMIT && kind instanceof UndeclaredResult
                    ? new DirectResult(Object.class)
                    : kind;
        } catch (IllegalArgumentException unfollowable) {
            if (locked.kind() == Kind.RATE_LIMIT && !KotlinDetector.isSuspendingFunction(locked.method())) {
                return new DirectResult(Object.class);
            }
            throw unfollowable;
        }
    }

    /** Throws {@link IllegalArgumentException} for a type whose work cannot be followed to its end. */
    private static ResultKind kindOf(Method method, Class<?> beanClass) {
        ResolvableType declared = ResolvableType.forMethodReturnType(method, beanClass);
        Class<?> type = MethodShape.returnType(method, beanClass);
        if (KotlinDetector.isSuspendingFunction(method)) {
            require("kotlinx.coroutines.reactor.MonoKt", "kotlinx-coroutines-reactor");
            return StreamResult.suspending(method, type);
        }
        if (type == CompletionStage.class || type == CompletableFuture.class || type == Future.class) {
            Class<?> value = declared.getGeneric().toClass();
            boolean async = AnnotatedElementUtils.hasAnnotation(method, Async.class)
                    || AnnotatedElementUtils.hasAnnotation(beanClass, Async.class);
            if (async && type != CompletionStage.class) {
                return new AwaitedResult(value);
            }
            if (type != Future.class) {
                return new FutureResult(value);
            }
        }
        if (!isAsync(type) && !isFinishedByMvc(type)) {
            return type == Object.class ? new UndeclaredResult() : new DirectResult(type);
        }
        if (isAsync(type) && !Future.class.isAssignableFrom(type)) {
            require("reactor.core.publisher.Flux", "reactor-core");
            ReactiveAdapter adapter =
                    ReactiveAdapterRegistry.getSharedInstance().getAdapter(type);
            if (adapter != null && adapter.getReactiveType() == type) {
                return StreamResult.of(adapter);
            }
        }
        throw new IllegalArgumentException("It returns a " + type.getSimpleName() + ", whose work could outlive the "
                + "lock. Declare CompletableFuture, CompletionStage, Mono or Flux; a plain Future needs @Async.");
    }

    /** Only the outermost future or stream is followed to its end. */
    private static void refuseWrappedWork(ResolvableType declared) {
        ResolvableType outer = declared;
        // A type variable's bound can lead back to itself.
        for (int depth = 0; depth < 4 && (isAsync(outer.toClass()) || isWrapper(outer.toClass())); depth++) {
            Class<?> inside = outer.getGeneric().toClass();
            if (isAsync(inside) || isFinishedByMvc(inside)) {
                throw new IllegalArgumentException("It returns a " + inside.getSimpleName() + " inside a "
                        + outer.toClass().getSimpleName()
                        + ", whose work would outlive the lock. Annotate the method that makes the "
                        + inside.getSimpleName() + " instead.");
            }
            outer = outer.getGeneric();
        }
    }

    private static boolean isWrapper(Class<?> type) {
        return type == Optional.class
                || Set.of("org.springframework.http.HttpEntity", "org.springframework.http.ResponseEntity")
                        .contains(type.getName());
    }

    static boolean isAsync(Class<?> type) {
        return Future.class.isAssignableFrom(type)
                || CompletionStage.class.isAssignableFrom(type)
                || Flow.Publisher.class.isAssignableFrom(type)
                // The JDK has no other such type, and the registry loads hundreds of classes when it is first used.
                || (type.getClassLoader() != null
                        && ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null);
    }

    /** By name, because the web is optional. */
    private static boolean isFinishedByMvc(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .anyMatch(each -> each == Callable.class
                        || (each.getName().startsWith("org.springframework.web.")
                                && Set.of(
                                                "DeferredResult",
                                                "WebAsyncTask",
                                                "StreamingResponseBody",
                                                "ResponseBodyEmitter")
                                        .contains(each.getSimpleName())));
    }

    private static void require(String className, String library) {
        if (!ClassUtils.isPresent(className, ReturnTypes.class.getClassLoader())) {
            throw new IllegalArgumentException(
                    "Its work could outlive the lock, because following it takes " + library + ". Add that library.");
        }
    }
}
