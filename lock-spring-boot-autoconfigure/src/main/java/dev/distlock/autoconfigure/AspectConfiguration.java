package dev.distlock.autoconfigure;

import dev.distlock.LockTemplate;
import dev.distlock.aop.DistributedLockAdvisor;
import dev.distlock.aop.DistributedLockAspect;
import dev.distlock.aop.LockOperationSource;
import dev.distlock.aop.LockedBeanCheck;
import dev.distlock.aop.LockedBeanDependencies;
import dev.distlock.autoconfigure.DistributedLockProperties.Backend;
import dev.distlock.redlock.RedlockStore;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Makes the annotation work, even where {@code spring.aop.auto=false} would leave its methods unlocked. */
@Configuration(proxyBeanMethods = false)
@EnableAspectJAutoProxy
class AspectConfiguration {

    @Bean
    @Lazy(false) // Its first use may come during shutdown, when no bean can be made.
    @ConditionalOnMissingBean
    DistributedLockAspect distlockAspect(LockTemplate locks, LockOperationSource operations) {
        return new DistributedLockAspect(locks, operations);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DistributedLockAdvisor distlockAdvisor(BeanFactory beans) {
        return new DistributedLockAdvisor(beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LockOperationSource distlockOperationSource(ApplicationContext context) {
        // Annotations are checked before any bean can be made, so the store cannot be asked.
        Backend backend = Binder.get(context.getEnvironment())
                .bind(DistributedLockProperties.PREFIX + ".backend", Backend.class)
                .orElseGet(() -> Backend.REDIS);
        return new LockOperationSource(
                context, backend == Backend.REDLOCK ? RedlockStore::checkSupported : options -> {});
    }

    @Bean
    static LockedBeanCheck distlockBeanCheck(LockOperationSource operations, Environment environment) {
        boolean selfInvocation = Binder.get(environment)
                .bind(DistributedLockProperties.PREFIX + ".check-self-invocation", Boolean.class)
                .orElseGet(() -> true);
        return LockedBeanCheck.parsingInto(operations, selfInvocation);
    }

    @Bean
    static LockedBeanDependencies distlockBeanDependencies(ConfigurableListableBeanFactory beans) {
        return new LockedBeanDependencies(beans);
    }
}
