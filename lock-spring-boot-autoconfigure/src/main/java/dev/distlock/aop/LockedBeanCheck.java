package dev.distlock.aop;

import dev.distlock.DistributedLock;
import java.lang.reflect.Modifier;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;

/**
 * Stops an application whose annotations cannot work. It reads all bean definitions before any bean can be called,
 * lazy ones too. A class that its definition does not reveal is checked when the bean is made.
 */
public final class LockedBeanCheck implements BeanFactoryPostProcessor, BeanPostProcessor, PriorityOrdered {

    private final Consumer<LockedMethod> check;
    private final Set<Class<?>> passed = ConcurrentHashMap.newKeySet();

    private LockedBeanCheck(Consumer<LockedMethod> check) {
        this.check = check;
    }

    /** Passes the methods that parse. */
    public static LockedBeanCheck parsingInto(LockOperationSource operations) {
        return new LockedBeanCheck(operations::get);
    }

    /** Passes no locked method at all. */
    public static LockedBeanCheck refusingAll(String problem) {
        return new LockedBeanCheck(method -> {
            Findings findings = new Findings();
            findings.add(method, problem);
            findings.throwIfAny();
        });
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        // A build has not the deployment's properties, so it would refuse a placeholder that is fine there.
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        Findings findings = new Findings();
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getType(name, false);
            // The class behind an interface may be the one that has the fallback.
            if (type != null && !Modifier.isAbstract(type.getModifiers())) {
                findings.gather(() -> check(ClassUtils.getUserClass(type)));
            }
        }
        findings.throwIfAny();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        check(ClassUtils.getUserClass(bean));
        return bean;
    }

    /** Ahead of the proxy creator, so that it sees each bean's own class. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private void check(Class<?> type) {
        if (passed.contains(type)) {
            return;
        }
        Findings findings = new Findings();
        if (MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY).isPresent(DistributedLock.class)) {
            findings.add(type.getName(), "An annotation on the class locks nothing. Put it on the methods.");
        }
        LockedMethod.allOf(type).forEach(method -> findings.gather(() -> check.accept(method)));
        findings.throwIfAny();
        passed.add(type);
    }
}
