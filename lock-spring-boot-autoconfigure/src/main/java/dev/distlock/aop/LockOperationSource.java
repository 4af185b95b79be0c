package dev.distlock.aop;

import static java.util.Objects.requireNonNull;

import dev.distlock.LockOptions;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodClassKey;

/** Parses each locked method once, so that a call costs one look-up. */
public final class LockOperationSource implements SmartInitializingSingleton {

    private static final Log log = LogFactory.getLog(LockOperationSource.class);

    private final LockOperationParser parser;
    private final Map<LockedMethod, LockOperation> parsed = new ConcurrentHashMap<>();
    private final Map<MethodClassKey, LockOperation> byInvokedMethod = new ConcurrentHashMap<>();

    /**
     * The context gives the placeholders, the overrides, and the beans that an expression names. The backend throws
     * {@link IllegalArgumentException} for terms that it cannot keep.
     */
    public LockOperationSource(ApplicationContext context, Consumer<LockOptions> backend) {
        this.parser = new LockOperationParser(context, backend);
    }

    /** Only warns, because a test slice, or an application that shares its properties, has just some of the beans. */
    @Override
    public void afterSingletonsInstantiated() {
        for (String property : parser.unusedOverrides()) {
            log.warn(property + " has no effect, because no @DistributedLock here has that name. Use the name "
                    + "attribute without the key; calls to LockTemplate are not overridden. "
                    + OverrideProperty.BRACKETS);
        }
    }

    LockOperation get(Method invoked, Class<?> targetClass) {
        MethodClassKey key = new MethodClassKey(invoked, targetClass);
        LockOperation operation = byInvokedMethod.get(key);
        if (operation == null) {
            List<LockedMethod> kinds = LockedMethod.find(invoked, targetClass);
            for (int i = kinds.size() - 1; i >= 0; i--) {
                operation = get(kinds.get(i)).around(operation);
            }
            byInvokedMethod.put(key, requireNonNull(operation));
        }
        return operation;
    }

    /** Throws {@link InvalidLockAnnotationException} with all that is wrong with the method. */
    LockOperation get(LockedMethod method) {
        return parsed.computeIfAbsent(method, parser::parse);
    }
}
