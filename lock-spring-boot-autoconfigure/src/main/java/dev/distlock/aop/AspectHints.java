package dev.distlock.aop;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Keeps in a native image what every locked call reaches by reflection. */
final class AspectHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection()
                .registerType(DistributedLockAspect.class, MemberCategory.INVOKE_PUBLIC_METHODS)
                .registerType(CallContext.Root.class, MemberCategory.INVOKE_PUBLIC_METHODS);
        for (Kind kind : Kind.values()) {
            hints.reflection().registerType(kind.annotation, MemberCategory.INVOKE_PUBLIC_METHODS);
            // Spring merges a composed annotation into a proxy.
            hints.proxies().registerJdkProxy(kind.annotation);
        }
    }
}
