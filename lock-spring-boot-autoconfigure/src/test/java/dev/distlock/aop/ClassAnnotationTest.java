package dev.distlock.aop;

import static dev.distlock.aop.Evaluations.KEY;
import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.DistributedLock;
import dev.distlock.LockHandle;
import dev.distlock.autoconfigure.TestApplication;
import jakarta.annotation.PostConstruct;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.Lifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.AliasFor;

class ClassAnnotationTest {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whicheverTypeIsAnnotatedTheMethodLocksOnce(boolean classProxies) {
        Evaluations.runner(classProxies)
                .withUserConfiguration(Jobs.class)
                .run(context -> assertThat(context.getBeansOfType(Job.class))
                        .hasSize(12)
                        .allSatisfy((name, bean) -> {
                            AtomicInteger evaluations = context.getBean(AtomicInteger.class);
                            evaluations.set(0);
                            @SuppressWarnings("unchecked")
                            Job<String> job = bean;
                            assertThat(job.run("x", 1)).as(name).isEqualTo("1:x");
                            assertThat(evaluations).as(name).hasValue(1);
                        }));
    }

    @Import({
        OnClass.class,
        OnSuperclass.class,
        NotOverridden.class,
        OnInterface.class,
        FromAStranger.class,
        ClassOverInterface.class,
        SubinterfaceOverInterface.class,
        MethodOverClass.class,
        InterfaceMethodOverClass.class,
        Composed.class,
        OverGenericBase.class
    })
    static class Jobs {
        @Bean
        LockedJob<?> generated() {
            return (LockedJob<?>) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {LockedJob.class},
                    (proxy, method, args) ->
                            method.getDeclaringClass() == Object.class ? method.invoke(this, args) : currentLock());
        }
    }

    public interface Job<T> {
        <N extends Number> String run(T id, N amount);
    }

    @DistributedLock(key = KEY)
    public interface LockedJob<T> extends Job<T> {}

    @DistributedLock(name = "loses")
    public interface WrongJob extends Job<String> {}

    @DistributedLock(key = KEY)
    public interface RightJob extends WrongJob {}

    public interface LockedRun extends Job<String> {
        @Override
        @DistributedLock(key = KEY)
        <N extends Number> String run(String id, N amount);
    }

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock
    @interface Exclusive {
        @AliasFor(annotation = DistributedLock.class, attribute = "key")
        String on();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Exclusive(on = "#overridden")
    @interface Serial {
        @AliasFor(annotation = Exclusive.class, attribute = "on")
        String value();
    }

    @DistributedLock(key = KEY)
    static class OnClass implements Job<String> {
        @Override
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    static class OnSuperclass extends OnClass {
        @Override
        public <N extends Number> String run(String renamed, N amount) {
            return currentLock();
        }
    }

    static class NotOverridden extends OnClass {}

    static class OnInterface implements LockedJob<String> {
        @Override
        public <N extends Number> String run(String renamed, N amount) {
            return currentLock();
        }
    }

    static class Stranger {
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    static class FromAStranger extends Stranger implements LockedJob<String> {}

    @DistributedLock(key = KEY)
    static class ClassOverInterface implements WrongJob {
        @Override
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    static class SubinterfaceOverInterface implements WrongJob, RightJob {
        @Override
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    @DistributedLock(name = "loses")
    static class MethodOverClass implements Job<String> {
        @DistributedLock(key = KEY)
        @Override
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    @DistributedLock(name = "loses")
    static class InterfaceMethodOverClass implements LockedRun {
        @Override
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    @Serial(KEY)
    static class Composed implements Job<String> {
        @Override
        public <N extends Number> String run(String id, N amount) {
            return currentLock();
        }
    }

    abstract static class GenericBase<T> implements Job<T> {
        @Override
        @Serial(KEY)
        public abstract <N extends Number> String run(T id, N amount);
    }

    static class OverGenericBase extends GenericBase<String> {
        @Override
        public <N extends Number> String run(String renamed, N amount) {
            return currentLock();
        }
    }

    @Test
    void callbacksObjectsMethodsAndInheritedOnesTakeNoLock() {
        TestApplication.runner().withBean(Service.class).run(context -> {
            assertThat(context.getBean(Service.class).work("7")).isEqualTo("7");
            assertThat(context.getBean(Service.class)).hasToString("unlocked");
            assertThat(LockedMethod.allOf(Service.class))
                    .extracting(locked -> locked.method().getName())
                    .containsExactly("work");
        });
    }

    @DistributedLock(key = "#id")
    static class Service extends Stranger implements InitializingBean, BeanNameAware, Lifecycle, AutoCloseable {
        String work(String id) {
            return hidden();
        }

        private String hidden() {
            return shared();
        }

        static String shared() {
            return currentLock();
        }

        @PostConstruct
        void prepare() {}

        @Override
        public void afterPropertiesSet() {}

        @Override
        public void setBeanName(String name) {}

        @Override
        public void start() {}

        @Override
        public void stop() {}

        @Override
        public boolean isRunning() {
            return false;
        }

        @Override
        public void close() {}

        @Override
        public String toString() {
            return currentLock();
        }
    }

    @Test
    void theFallbackOfAClassRunsWithoutItsLock() {
        TestApplication.runner().withBean(Patient.class).run(context -> {
            try (LockHandle other = TestApplication.occupy(context, "patient")) {
                assertThat(context.getBean(Patient.class).work()).isEqualTo("instead");
            }
        });
    }

    @DistributedLock(name = "patient", waitTime = "0s", fallback = "instead")
    static class Patient {
        String work() {
            return "work";
        }

        String instead() {
            return "instead";
        }
    }
}
