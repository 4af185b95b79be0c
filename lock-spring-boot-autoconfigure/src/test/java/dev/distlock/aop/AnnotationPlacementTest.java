package dev.distlock.aop;

import static dev.distlock.aop.Evaluations.KEY;
import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.DistributedLock;
import dev.distlock.LockHandle;
import dev.distlock.autoconfigure.TestApplication;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.AliasFor;

class AnnotationPlacementTest {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whereverTheAnnotationStandsTheMethodLocksOnce(boolean classProxies) {
        Evaluations.runner(classProxies).withUserConfiguration(Jobs.class).run(context -> {
            assertThat(context.getBeansOfType(Job.class)).hasSize(10).allSatisfy((name, bean) -> {
                context.getBean(AtomicInteger.class).set(0);
                @SuppressWarnings("unchecked")
                Job<String> job = bean;
                assertThat(job.run("x")).as(name).isEqualTo("1:x");
                assertThat(context.getBean(AtomicInteger.class)).as(name).hasValue(1);
            });
        });
    }

    @Import({
        Direct.class,
        OnInterface.class,
        OnBoth.class,
        OnSuperclass.class,
        Inherited.class,
        InheritedFromAStranger.class,
        Composed.class,
        OnDefaultMethod.class
    })
    static class Jobs {
        @Bean
        LockedJob<String> lambda() {
            return id -> currentLock();
        }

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
        String run(T id);
    }

    public interface LockedJob<T> extends Job<T> {
        @Override
        @DistributedLock(key = KEY)
        String run(T id);
    }

    public interface DefaultJob extends Job<String> {
        @Override
        @DistributedLock(key = KEY)
        default String run(String id) {
            return currentLock();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock
    @interface Exclusive {
        @AliasFor(annotation = DistributedLock.class, attribute = "key")
        String value();
    }

    static class Direct implements Job<String> {
        @Override
        @DistributedLock(key = KEY)
        public String run(String id) {
            return currentLock();
        }
    }

    static class OnInterface implements LockedJob<String> {
        @Override
        public String run(String renamed) {
            return currentLock();
        }
    }

    static class OnBoth implements LockedJob<String> {
        @Override
        @DistributedLock(key = KEY)
        public String run(String id) {
            return currentLock();
        }
    }

    static class OnSuperclass extends Direct {
        @Override
        public String run(String id) {
            return currentLock();
        }
    }

    static class Inherited extends Direct {}

    static class Stranger {
        public String run(String id) {
            return currentLock();
        }
    }

    static class InheritedFromAStranger extends Stranger implements LockedJob<String> {}

    static class Composed implements Job<String> {
        @Override
        @Exclusive(KEY)
        public String run(String id) {
            return currentLock();
        }
    }

    static class OnDefaultMethod implements DefaultJob {}

    @Test
    void unrelatedInterfacesEachGetTheirLock() {
        TestApplication.runner()
                .withBean(Both.class)
                .run(context -> assertThat(context.getBean(First.class).names()).containsExactly("first", "second"));
    }

    public interface First {
        @DistributedLock(name = "first")
        List<String> names();
    }

    public interface Second {
        @DistributedLock(name = "second")
        List<String> names();
    }

    static class Both implements First, Second {
        @Override
        public List<String> names() {
            return LockHandle.current().names();
        }
    }
}
