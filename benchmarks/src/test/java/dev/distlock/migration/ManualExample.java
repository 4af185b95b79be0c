package dev.distlock.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockTemplate;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.redisson.api.RedissonClient;

/** The manual's example that takes both Redisson's lock and ours, compiled as it stands there. */
record ManualExample(Method method) {

    private static final Pattern BLOCK = Pattern.compile("```java peers\\n(.*?)```", Pattern.DOTALL);
    private static final String SOURCE = """
            import dev.distlock.*;
            import java.util.concurrent.*;
            import org.redisson.api.*;
            public class Example {
                public static void run(LockTemplate locks, RedissonClient redisson, String sku, Callable<?> work)
                        throws Exception {
                    %s
                }
            }
            """;

    static ManualExample compile(Path classes) throws Exception {
        Matcher block = BLOCK.matcher(Files.readString(Path.of("../docs/migrating.md")));
        assertThat(block.find()).as("the manual has the example").isTrue();
        Path source = Files.writeString(classes.resolve("Example.java"), SOURCE.formatted(block.group(1)));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .as("the compiler's status")
                .isZero();
        try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            return new ManualExample(loader.loadClass("Example")
                    .getMethod("run", LockTemplate.class, RedissonClient.class, String.class, Callable.class));
        }
    }

    Race.Side on(Instance instance, String sku) {
        return work -> method.invoke(null, instance.locks(), instance.redisson(), sku, work);
    }
}
