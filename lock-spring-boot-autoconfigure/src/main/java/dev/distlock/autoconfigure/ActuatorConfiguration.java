package dev.distlock.autoconfigure;

import dev.distlock.LockAdmin;
import dev.distlock.actuate.Boot3HealthIndicator;
import dev.distlock.actuate.LockHealthIndicator;
import dev.distlock.actuate.LocksEndpoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The endpoint and the health contributor, in an application that has Actuator. */
@Configuration(proxyBeanMethods = false)
class ActuatorConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoint {

        @Bean
        @ConditionalOnMissingBean
        @ConditionalOnAvailableEndpoint
        LocksEndpoint distlockEndpoint(LockAdmin admin) {
            return new LocksEndpoint(admin);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @Conditional(HealthEnabled.class)
    static class Health {

        @Bean
        @ConditionalOnMissingBean(name = "distlockHealthIndicator")
        LockHealthIndicator distlockHealthIndicator(EngineLifecycle lifecycle) {
            return new LockHealthIndicator(lifecycle.engine());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = Boot3HealthIndicator.TYPE)
    @Conditional(HealthEnabled.class)
    static class Boot3Health {

        @Bean
        @ConditionalOnMissingBean(name = "distlockHealthIndicator")
        Boot3HealthIndicator distlockHealthIndicator(ObjectProvider<EngineLifecycle> lifecycle) {
            return new Boot3HealthIndicator(() -> lifecycle.getObject().engine());
        }
    }

    /** Boot's own condition for this is in a different package in each version. */
    static final class HealthEnabled implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            boolean byDefault = environment.getProperty("management.health.defaults.enabled", Boolean.class, true);
            return environment.getProperty("management.health.distlock.enabled", Boolean.class, byDefault);
        }
    }
}
