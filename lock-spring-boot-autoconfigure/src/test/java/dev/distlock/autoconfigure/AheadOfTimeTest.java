package dev.distlock.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import dev.distlock.DistributedLock;
import dev.distlock.aop.DistributedLockAspect;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.generate.NameGenerator;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.javapoet.ClassName;

/** What Spring's build-time processing makes of an application with locks. */
class AheadOfTimeTest {

    private static RuntimeHints hints;

    public record Customer(long id) {}

    public record Order(Customer customer) {}

    public static class Regions {
        public String of(Order order) {
            return "north";
        }
    }

    public static class Orders {
        // The build has no such property; only the deployment would.
        @DistributedLock(key = "#order.customer.id", waitTime = "${orders.wait}", fallback = "later")
        void place(Order order) {}

        @DistributedLock(key = "@regions.of(#order)")
        public void ship(Order order) {}

        void later(Order order) {}
    }

    @BeforeAll
    static void process() {
        System.setProperty(AbstractAotProcessor.AOT_PROCESSING, "true");
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(DistributedLockAutoConfiguration.class, Orders.class);
            context.registerBean("regions", Regions.class);
            var generation = new DefaultGenerationContext(
                    new NameGenerator(ClassName.get(Orders.class)), new InMemoryGeneratedFiles());
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
            hints = generation.getRuntimeHints();
        } finally {
            System.clearProperty(AbstractAotProcessor.AOT_PROCESSING);
        }
    }

    @Test
    void theStoreKeepsItsScriptAndTheFactorysField() {
        assertThat(hints)
                .matches(resource().forResource("dev/distlock/redis/locks/5-batch.lua"))
                .matches(reflection().onFieldAccess(LettuceConnectionFactory.class, "configuration"));
    }

    @Test
    void theAspectTheLockedMethodAndItsFallbackCanBeInvoked() {
        assertThat(hints)
                .matches(reflection().onMethodInvocation(DistributedLockAspect.class, "lock"))
                .matches(reflection().onMethodInvocation(Orders.class, "place"))
                .matches(reflection().onMethodInvocation(Orders.class, "later"));
    }

    @Test
    void aKeyCanReadNestedPropertiesAndCallABean() {
        assertThat(hints)
                .matches(reflection().onMethodInvocation(Customer.class, "id"))
                .matches(reflection().onMethodInvocation(Regions.class, "of"));
    }
}
