package dev.distlock.aop;

import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.aop.Advice;
import org.aspectj.lang.annotation.Aspect;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.aspectj.AbstractAspectJAdvice;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;

/** Finds beans with locked methods that get no lock proxy at all. Beans may be made, and watched, on any thread. */
final class ProxyCheck implements BeanPostProcessor {

    private static final List<Class<?>> NEVER_PROXIED = List.of(
            Advice.class, Advisor.class, Pointcut.class, AopInfrastructureBean.class, BeanFactoryPostProcessor.class);

    private static final String AUTO_PROXY = "org.springframework.aop.framework.autoproxy.";

    /** The definitions in which Spring 6 and Spring 7 note that proxies are to be subclasses. */
    private static final List<String> PROXY_SETTINGS =
            List.of(AopConfigUtils.AUTO_PROXY_CREATOR_BEAN_NAME, AUTO_PROXY + "defaultProxyConfig");

    private final ConfigurableListableBeanFactory beans;
    private final Map<String, Object> watched = new ConcurrentHashMap<>();
    private volatile boolean watching = true;

    ProxyCheck(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    static void checkClass(Class<?> type, Findings findings) {
        if (isInfrastructure(type)) {
            report(
                    type,
                    "Spring never proxies an aspect, an advisor or a bean factory post-processor",
                    "Move the work to another bean",
                    findings);
        }
    }

    /** Spring would refuse a final class too, but only when the bean is first used. */
    void checkDefinition(String name, Class<?> type, Findings findings) {
        if (Modifier.isFinal(type.getModifiers()) && hasLocks(type) && needsSubclass(name, type)) {
            report(
                    type,
                    "Its class is final, and no proxy can extend it",
                    "Remove final, or in Kotlin add open",
                    findings);
        }
        CallbackCheck.run(beans, name, type, findings);
    }

    /** Whatever exists while definitions are still being read has come too soon for any proxy. */
    void checkExistingBeans(Findings findings) {
        for (String name : beans.getSingletonNames()) {
            Object bean = beans.getSingleton(name);
            if (bean != null) {
                checkProxy(name, bean, findings);
            }
        }
    }

    /** Only a bean that Spring makes is watched, which spares the mock that a test puts in its place. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (watching && hasLocks(bean.getClass())) {
            watched.put(name, bean);
        }
        return bean;
    }

    void checkWatchedBeans(Findings findings) {
        watching = false;
        watched.forEach((name, bean) -> {
            checkProxy(name, bean, findings);
            CallbackCheck.run(beans, name, bean.getClass(), findings);
        });
        watched.clear();
    }

    private void checkProxy(String name, Object bean, Findings findings) {
        if (hasLocks(bean.getClass()) && !isInfrastructure(bean.getClass()) && isReachedUnlocked(name, bean)) {
            report(
                    bean.getClass(),
                    "The bean '" + name + "' has no lock proxy, because it was made too early or registered ready-made",
                    "Let Spring make it, and have any post-processor that needs it inject it with @Lazy",
                    findings);
        }
    }

    /** A wrapper that is not Spring's cannot be seen through, and is trusted. */
    @SuppressWarnings("ReferenceEquality") // A proxy may equal its target.
    private boolean isReachedUnlocked(String name, Object bean) {
        Object layer = beans.getSingleton(name);
        while (layer instanceof Advised proxy) {
            if (Arrays.stream(proxy.getAdvisors()).anyMatch(ProxyCheck::locks)) {
                return false;
            }
            if (layer == bean) {
                return true;
            }
            layer = AopProxyUtils.getSingletonTarget(layer);
        }
        return layer == bean;
    }

    private static boolean locks(Advisor advisor) {
        return advisor instanceof DistributedLockAdvisor
                || (advisor.getAdvice() instanceof AbstractAspectJAdvice advice
                        && advice.getAspectJAdviceMethod().getDeclaringClass() == DistributedLockAspect.class);
    }

    private boolean needsSubclass(String name, Class<?> type) {
        // Spring 7's @Proxyable sets the attribute.
        if (Proxy.isProxyClass(type)
                || ClassUtils.isLambdaClass(type)
                || beans.getBeanDefinition(name).hasAttribute(AUTO_PROXY + "AutoProxyUtils.exposedInterfaces")) {
            return false;
        }
        return ClassUtils.getAllInterfacesForClass(type).length == 0
                || PROXY_SETTINGS.stream()
                        .filter(beans::containsBeanDefinition)
                        .map(settings -> beans.getBeanDefinition(settings).getPropertyValues())
                        .anyMatch(values -> "true".equals(String.valueOf(values.get("proxyTargetClass"))));
    }

    private static boolean isInfrastructure(Class<?> type) {
        return NEVER_PROXIED.stream().anyMatch(kind -> kind.isAssignableFrom(type))
                || AnnotationUtils.findAnnotation(type, Aspect.class) != null;
    }

    private static boolean hasLocks(Class<?> type) {
        return !LockedMethod.allOf(type).isEmpty();
    }

    private static void report(Class<?> type, String reason, String cure, Findings findings) {
        for (LockedMethod method : LockedMethod.allOf(type)) {
            findings.add(
                    method,
                    reason + ", so it would run " + method.kind().unguarded + ". " + cure + ", or use "
                            + method.kind().template + ".");
        }
    }
}
