package dev.distlock.aop;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.ConstructorResolver;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.TypedValue;

/** What an expression sees of one call. Spring's own context would build a map of the arguments for each. */
record CallContext(EvaluationContext shared, LockedMethod method, Parameters parameters, Call call)
        implements EvaluationContext {

    /** {@code #root}, as {@code @Cacheable} has it. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Root(
            Method method,
            String methodName,
            Object target,
            Class<?> targetClass,
            @Nullable Object[] args) {
        static final Set<String> PROPERTIES = Set.of("method", "methodName", "target", "targetClass", "args");
    }

    @Override
    public TypedValue getRootObject() {
        return new TypedValue(
                new Root(method.method(), method.method().getName(), call.target(), method.type(), call.args()));
    }

    @Override
    public @Nullable Object lookupVariable(String name) {
        return parameters.value(name, call);
    }

    @Override
    public void setVariable(String name, @Nullable Object value) {
        throw new IllegalArgumentException("It assigns to #" + name + ". To compare, write ==.");
    }

    @Override
    public List<PropertyAccessor> getPropertyAccessors() {
        return shared.getPropertyAccessors();
    }

    @Override
    public List<ConstructorResolver> getConstructorResolvers() {
        return shared.getConstructorResolvers();
    }

    @Override
    public List<MethodResolver> getMethodResolvers() {
        return shared.getMethodResolvers();
    }

    @Override
    public @Nullable BeanResolver getBeanResolver() {
        return shared.getBeanResolver();
    }

    @Override
    public TypeLocator getTypeLocator() {
        return shared.getTypeLocator();
    }

    @Override
    public TypeConverter getTypeConverter() {
        return shared.getTypeConverter();
    }

    @Override
    public TypeComparator getTypeComparator() {
        return shared.getTypeComparator();
    }

    @Override
    public OperatorOverloader getOperatorOverloader() {
        return shared.getOperatorOverloader();
    }
}
