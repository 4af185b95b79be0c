package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.DistributedLock;
import dev.distlock.autoconfigure.TestApplication;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.PriorityOrdered;

class MissingProxyTest {

    private final ApplicationContextRunner lazy = TestApplication.runner()
            .withInitializer(
                    context -> context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()));

    @ParameterizedTest
    @ValueSource(classes = {AnAspect.class, AFactoryPostProcessor.class})
    void aBeanThatSpringNeverProxiesStopsTheStart(Class<?> bean) {
        assertRefused(lazy.withBean(bean), "#run(): Spring never proxies");
    }

    @ParameterizedTest
    @ValueSource(classes = {Final.class, FinalWithInterface.class})
    void aFinalClassStopsTheStartThoughItIsLazy(Class<?> bean) {
        assertRefused(lazy.withBean(bean), "#run(): Its class is final");
    }

    @Test
    void aFinalClassIsFineBehindAnInterfaceProxy() {
        lazy.withPropertyValues("spring.aop.proxy-target-class=false")
                .withBean("job", FinalWithInterface.class)
                .run(context ->
                        assertThat(context.getBean("job", Job.class).run()).isEqualTo("job"));
    }

    @ParameterizedTest
    @ValueSource(classes = {EagerPostProcessor.class, EagerFactoryPostProcessor.class})
    void aBeanMadeTooEarlyForAPostProcessorStopsTheStart(Class<?> postProcessor) {
        assertRefused(
                lazy.withBean("work", Work.class).withUserConfiguration(postProcessor), "'work' has no lock proxy");
    }

    @Test
    void anObjectRegisteredReadyMadeStopsTheStart() {
        assertRefused(
                lazy.withInitializer(context -> context.getBeanFactory().registerSingleton("work", new Work())),
                "'work' has no lock proxy");
    }

    @Test
    void aPostProcessorMayInjectTheBeanLazily() {
        lazy.withBean(Work.class)
                .withUserConfiguration(PatientPostProcessor.class)
                .run(context -> assertThat(context.getBean(Work.class).run()).isEqualTo("job"));
    }

    private static void assertRefused(ApplicationContextRunner runner, String finding) {
        runner.run(context -> assertThat(context).getFailure().hasMessageContainingAll(finding, "LockTemplate"));
    }

    public interface Job {
        String run();
    }

    static class Work {
        @DistributedLock(name = "job")
        public String run() {
            return currentLock();
        }
    }

    @Aspect
    static class AnAspect extends Work {}

    static class AFactoryPostProcessor extends Work implements BeanFactoryPostProcessor {
        @Override
        public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}
    }

    static final class Final extends Work {}

    static final class FinalWithInterface extends Work implements Job {}

    static class Early implements BeanPostProcessor, PriorityOrdered {
        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class EagerPostProcessor {
        @Bean
        Early early(Work work) {
            return new Early();
        }
    }

    static class PatientPostProcessor {
        @Bean
        Early early(@Lazy Work work) {
            return new Early();
        }
    }

    static class EagerFactoryPostProcessor {
        @Bean
        BeanFactoryPostProcessor early(Work work) {
            return beans -> {};
        }
    }
}
