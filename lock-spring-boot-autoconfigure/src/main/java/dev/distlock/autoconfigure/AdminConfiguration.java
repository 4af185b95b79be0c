package dev.distlock.autoconfigure;

import dev.distlock.LockAdmin;
import dev.distlock.actuate.InspectingLockAdmin;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Lets an application see and free locks, with or without Actuator. */
@Configuration(proxyBeanMethods = false)
class AdminConfiguration {

    @Bean
    @ConditionalOnMissingBean
    LockAdmin distlockAdmin(EngineLifecycle lifecycle) {
        return new InspectingLockAdmin(lifecycle.engine());
    }
}
