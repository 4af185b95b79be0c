package dev.distlock.aop;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodClassKey;

/** Parses each locked method once, so that a call costs one look-up. */
public final class LockOperationSource {

    private final LockOperationParser parser;
    private final Map<LockedMethod, LockOperation> parsed = new ConcurrentHashMap<>();
    private final Map<MethodClassKey, LockOperation> byInvokedMethod = new ConcurrentHashMap<>();

    /** The context gives the placeholders, and the beans that an expression names. */
    public LockOperationSource(ApplicationContext context) {
        this.parser = new LockOperationParser(context);
    }

    LockOperation get(Method invoked, Class<?> targetClass) {
        MethodClassKey key = new MethodClassKey(invoked, targetClass);
        LockOperation operation = byInvokedMethod.get(key);
        if (operation == null) {
            operation = get(LockedMethod.find(invoked, targetClass).orElseThrow());
            byInvokedMethod.put(key, operation);
        }
        return operation;
    }

    /** Throws {@link InvalidLockAnnotationException} with all that is wrong with the method. */
    LockOperation get(LockedMethod method) {
        return parsed.computeIfAbsent(method, parser::parse);
    }
}
