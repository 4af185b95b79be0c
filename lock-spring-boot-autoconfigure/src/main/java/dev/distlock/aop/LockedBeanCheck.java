package dev.distlock.aop;

import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;

/**
 * Stops an application whose annotations cannot work. It reads all bean definitions before any bean can be called,
 * lazy ones too. A class that its definition does not reveal is checked when the bean is made, and whether a bean got
 * its proxy when all have been made.
 */
public final class LockedBeanCheck
        implements BeanFactoryPostProcessor, BeanPostProcessor, SmartInitializingSingleton, PriorityOrdered {

    private final Consumer<LockedMethod> check;
    private final boolean selfInvocation;
    private final Set<Class<?>> passed = ConcurrentHashMap.newKeySet();
    private @Nullable ProxyCheck proxies;

    private LockedBeanCheck(Consumer<LockedMethod> check, boolean selfInvocation) {
        this.check = check;
        this.selfInvocation = selfInvocation;
    }

    /** Passes the methods that parse, and that every call reaches through a proxy. */
    public static LockedBeanCheck parsingInto(LockOperationSource operations, boolean checkSelfInvocation) {
        return new LockedBeanCheck(operations::get, checkSelfInvocation);
    }

    /** Passes no locked method at all. */
    public static LockedBeanCheck refusingAll(String problem) {
        Consumer<LockedMethod> refuse = method -> {
            Findings findings = new Findings();
            findings.add(method, problem);
            findings.throwIfAny();
        };
        return new LockedBeanCheck(refuse, false);
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        // A build has not the deployment's properties, so it would refuse a placeholder that is fine there.
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        Findings findings = new Findings();
        proxies = new ProxyCheck(beans);
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getType(name, false);
            // The class behind an interface may be the one that has the fallback.
            if (type != null && !Modifier.isAbstract(type.getModifiers())) {
                check(ClassUtils.getUserClass(type), findings);
                proxies.checkDefinition(name, type, findings);
            }
        }
        proxies.checkExistingBeans(findings);
        findings.throwIfAny();
        // As a bean it would come too late to see the beans that other post-processors need.
        beans.addBeanPostProcessor(proxies);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Findings findings = new Findings();
        check(ClassUtils.getUserClass(bean), findings);
        findings.throwIfAny();
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (proxies != null) {
            Findings findings = new Findings();
            proxies.checkWatchedBeans(findings);
            findings.throwIfAny();
        }
    }

    /** Ahead of the proxy creator, so that it sees each bean's own class. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private void check(Class<?> type, Findings findings) {
        if (passed.contains(type)) {
            return;
        }
        Collection<LockedMethod> methods = LockedMethod.allOf(type);
        if (!methods.isEmpty()) {
            methods.forEach(method -> findings.gather(() -> check.accept(method)));
            ProxyCheck.checkClass(type, findings);
            if (selfInvocation) {
                new SelfInvocationCheck(type, findings).run();
            }
        } else if (!LockAnnotations.kindsOn(type).isEmpty()) {
            findings.add(
                    type.getName(),
                    "The annotation on the class locks nothing, because the class declares no method that it covers. "
                            + "Override the inherited methods here, or annotate the class that declares them.");
        }
        if (findings.isEmpty()) {
            passed.add(type);
        }
    }
}
