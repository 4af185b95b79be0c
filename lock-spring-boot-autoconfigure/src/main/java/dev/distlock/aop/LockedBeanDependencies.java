package dev.distlock.aop;

import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Records that a bean with locked methods depends on the aspect. Nothing is injected, so Spring would not know, and
 * would shut the locks down before that bean and its callers.
 */
public final class LockedBeanDependencies implements BeanPostProcessor {

    private final ConfigurableListableBeanFactory beans;

    public LockedBeanDependencies(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!LockedMethod.allOf(AopUtils.getTargetClass(bean)).isEmpty()) {
            for (String aspect : beans.getBeanNamesForType(DistributedLockAspect.class, false, false)) {
                beans.registerDependentBean(aspect, name);
            }
        }
        return bean;
    }
}
