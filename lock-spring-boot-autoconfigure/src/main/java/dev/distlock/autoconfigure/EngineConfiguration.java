package dev.distlock.autoconfigure;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.LockRegistry;
import dev.distlock.LockTemplate;
import dev.distlock.RateLimiter;
import dev.distlock.ReactiveLockTemplate;
import dev.distlock.RedisLockRegistry;
import dev.distlock.core.LockEngine;
import dev.distlock.core.LockStore;
import dev.distlock.idempotency.SettlingIdempotencyTemplate;
import dev.distlock.ratelimit.ReservingRateLimiter;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.transaction.ConfigurableTransactionManager;
import reactor.core.publisher.Flux;

/** The engine, and the beans through which an application reaches it. */
@Configuration(proxyBeanMethods = false)
class EngineConfiguration {

    @Bean
    EngineLifecycle distlockLifecycle(LockStore store, DistributedLockProperties properties, Environment environment) {
        String application = environment.getProperty("spring.application.name", "application");
        return new EngineLifecycle(new LockEngine(store, properties.lockSettings(application)));
    }

    @Bean(destroyMethod = "") // The lifecycle closes it.
    @ConditionalOnMissingBean
    LockTemplate distlockTemplate(EngineLifecycle lifecycle) {
        return lifecycle.engine();
    }

    @Bean
    @ConditionalOnMissingBean(LockRegistry.class)
    RedisLockRegistry distlockRegistry(EngineLifecycle lifecycle) {
        return new RedisLockRegistry(lifecycle.engine()::asLock);
    }

    @Bean
    @Lazy(false) // Its first use may come during shutdown, when no bean can be made.
    @ConditionalOnMissingBean
    RateLimiter distlockRateLimiter(EngineLifecycle lifecycle) {
        return new ReservingRateLimiter(lifecycle.engine());
    }

    @Bean
    @Lazy(false) // Likewise.
    @ConditionalOnMissingBean
    IdempotencyTemplate distlockIdempotencyTemplate(EngineLifecycle lifecycle) {
        return new SettlingIdempotencyTemplate(lifecycle.engine());
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConfigurableTransactionManager.class)
    static class Transactions {

        private Transactions() {}

        @Bean
        static CommitGuardInstaller distlockCommitGuardInstaller() {
            return new CommitGuardInstaller();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Flux.class)
    static class Reactive {

        @Bean
        @ConditionalOnMissingBean
        ReactiveLockTemplate distlockReactiveTemplate(EngineLifecycle lifecycle) {
            return lifecycle.engine().reactive();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({Flux.class, ConfigurableTransactionManager.class})
    static class ReactiveTransactions {

        private ReactiveTransactions() {}

        @Bean
        static ReactiveCommitGuardInstaller distlockReactiveCommitGuardInstaller() {
            return new ReactiveCommitGuardInstaller();
        }
    }
}
