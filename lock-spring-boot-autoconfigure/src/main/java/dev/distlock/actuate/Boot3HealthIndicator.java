package dev.distlock.actuate;

import dev.distlock.core.LockEngine;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.util.ClassUtils;

/** Makes the health contributor on Boot 3.5, whose types this jar is not compiled against. */
public final class Boot3HealthIndicator implements FactoryBean<Object> {

    public static final String TYPE = "org.springframework.boot.actuate.health.HealthIndicator";

    private final Supplier<LockEngine> engine;

    /** Spring makes a factory early, to learn its type, so the engine is fetched later. */
    public Boot3HealthIndicator(Supplier<LockEngine> engine) {
        this.engine = engine;
    }

    @Override
    public Class<?> getObjectType() {
        return ClassUtils.resolveClassName(TYPE, getClass().getClassLoader());
    }

    @Override
    public Object getObject() throws ReflectiveOperationException {
        Class<?> health = getObjectType().getMethod("health").getReturnType();
        Callable<Object> check = () -> {
            HealthReport report = HealthReport.of(engine.get());
            Object builder = health.getMethod("status", String.class).invoke(null, report.status());
            builder.getClass().getMethod("withDetails", Map.class).invoke(builder, report.details());
            return builder.getClass().getMethod("build").invoke(builder);
        };
        MethodHandle call =
                MethodHandles.publicLookup().findVirtual(Callable.class, "call", MethodType.methodType(Object.class));
        return MethodHandleProxies.asInterfaceInstance(getObjectType(), call.bindTo(check));
    }
}
