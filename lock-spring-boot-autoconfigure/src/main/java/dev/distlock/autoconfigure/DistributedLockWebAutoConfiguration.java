package dev.distlock.autoconfigure;

import dev.distlock.web.LockExceptionFilter;
import dev.distlock.web.MvcLockExceptionResolver;
import dev.distlock.web.WebFluxLockExceptionHandler;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Answers a busy lock with 409 and an outage with 503, in an application that serves HTTP. */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.autoconfigure.web.reactive.error.ErrorWebFluxAutoConfiguration",
            "org.springframework.boot.webflux.autoconfigure.error.ErrorWebFluxAutoConfiguration"
        })
public final class DistributedLockWebAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(HandlerExceptionResolver.class)
    static class Mvc {

        @Bean
        MvcLockExceptionResolver distlockExceptionResolver(ObjectProvider<HandlerExceptionResolver> resolvers) {
            return new MvcLockExceptionResolver(resolvers);
        }

        @Bean
        LockExceptionFilter distlockExceptionFilter() {
            return new LockExceptionFilter();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {

        @Bean
        WebFluxLockExceptionHandler distlockExceptionHandler() {
            return new WebFluxLockExceptionHandler();
        }
    }
}
