package dev.distlock.aop;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.util.ObjectUtils;

/** Finds annotated methods that a bean's definition has the container call, which it does past the proxy. */
final class CallbackCheck {

    private CallbackCheck() {}

    /** An annotation on the class is not meant for what the container calls, so only a method's own is a mistake. */
    static void run(ConfigurableListableBeanFactory beans, String name, Class<?> type, Findings findings) {
        Collection<LockedMethod> methods = LockedMethod.allOf(type);
        if (methods.isEmpty()
                || !beans.containsBeanDefinition(name)
                || !(beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition)
                // The definition's callbacks are the factory's, not those of what it makes.
                || (beans.isFactoryBean(name) && !FactoryBean.class.isAssignableFrom(type))) {
            return;
        }
        for (LockedMethod locked : methods) {
            if (locked.method().getParameterCount() > 0
                    || !LockAnnotations.kindsOn(locked.declaration()).contains(locked.kind())) {
                continue;
            }
            String method = locked.method().getName();
            String problem = MethodShape.calledPastTheProxy(locked.kind());
            if (ObjectUtils.containsElement(definition.getInitMethodNames(), method)
                    || ObjectUtils.containsElement(definition.getDestroyMethodNames(), method)) {
                findings.add(locked, problem);
            } else if (!Callbacks.goesPastTheProxy(locked.method())
                    && ObjectUtils.containsElement(inferredDestroyMethods(definition, type), method)) {
                findings.add(
                        locked,
                        problem + " Spring takes it for the bean's destroy method by its name; if it is none, write "
                                + "@Bean(destroyMethod = \"\").");
            }
        }
    }

    /** Spring is asked on a copy, because it keeps its answer in the definition. It never destroys a prototype. */
    private static String @Nullable [] inferredDestroyMethods(RootBeanDefinition definition, Class<?> type) {
        if (definition.isPrototype()) {
            return null;
        }
        RootBeanDefinition copy = new RootBeanDefinition(type);
        copy.setDestroyMethodNames(definition.getDestroyMethodNames());
        copy.resolveDestroyMethodIfNecessary();
        return copy.getDestroyMethodNames();
    }
}
