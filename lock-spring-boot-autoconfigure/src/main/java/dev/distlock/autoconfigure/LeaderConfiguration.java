package dev.distlock.autoconfigure;

import dev.distlock.LeaderElection;
import dev.distlock.leader.LockingLeaderElection;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Leader election on the engine's locks. */
@Configuration(proxyBeanMethods = false)
class LeaderConfiguration {

    @Bean
    LeaderLifecycle distlockLeaderLifecycle(
            EngineLifecycle lifecycle, DistributedLockProperties properties, ApplicationContext context) {
        return new LeaderLifecycle(
                new LockingLeaderElection(lifecycle.engine(), properties.interruptOnLoss()), context);
    }

    @Bean
    @ConditionalOnMissingBean
    LeaderElection distlockLeaderElection(LeaderLifecycle lifecycle) {
        return lifecycle.election();
    }
}
