package dev.distlock.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import dev.distlock.harness.RedisServer;
import java.util.List;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Applications with the starter, on one real Redis that ends with this JVM. */
public final class TestApplication {

    public static final RedisServer REDIS = RedisServer.start();

    private static final String[] PROPERTIES = {
        "spring.data.redis.host=127.0.0.1",
        "spring.data.redis.port=" + REDIS.port(),
        "distributed-lock.restart-grace=0s"
    };

    private TestApplication() {}

    public static ApplicationContextRunner runner() {
        return withoutConnectionFactory().withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class));
    }

    static ApplicationContextRunner withoutConnectionFactory() {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(AopAutoConfiguration.class, DistributedLockAutoConfiguration.class))
                .withPropertyValues(PROPERTIES);
    }

    /** A whole {@code SpringApplication}, for what it logs when it fails. */
    public static SpringApplicationBuilder launcher(Class<?>... beans) {
        return new SpringApplicationBuilder(Starter.class)
                .sources(beans)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties(PROPERTIES);
    }

    /** Asserts that an application with these beans does not start, and that its report has all these parts. */
    public static void assertRefused(Class<?> beans, String... report) {
        runner().withBean(beans).run(context -> assertThat(context).getFailure().hasMessageContainingAll(report));
    }

    /** A bare handle gives no re-entry, so even this thread finds the lock busy. */
    public static LockHandle occupy(ApplicationContext context, String name) {
        return context.getBean(LockTemplate.class).acquire(name);
    }

    /** The name of the lock that this thread is in, or "unlocked". */
    public static String currentLock() {
        try {
            List<String> names = LockHandle.current().names();
            return names.get(0);
        } catch (IllegalStateException inNone) {
            return "unlocked";
        }
    }

    public static boolean isTaken(String name) {
        return REDIS.commands().exists("lock:" + name) == 1;
    }

    @ImportAutoConfiguration({DataRedisAutoConfiguration.class, DistributedLockAutoConfiguration.class})
    static class Starter {}
}
