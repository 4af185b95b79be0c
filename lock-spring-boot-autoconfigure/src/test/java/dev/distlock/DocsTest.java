package dev.distlock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.autoconfigure.TestApplication;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.DefaultResourceLoader;

/** Makes each Java example in the manual a bean of a real application, and calls its methods. */
class DocsTest {

    private static final Pattern EXAMPLE = Pattern.compile("```java\\n(.*?)```", Pattern.DOTALL);
    private static final Map<Class<?>, Object> ARGUMENTS = Map.of(String.class, "A17", long.class, 7L);

    /** An example is methods if it begins with an annotation, and statements that may use these fields if not. */
    private static final String BEAN = """
            package manual;
            import dev.distlock.*;
            import dev.distlock.test.*;
            import java.time.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.locks.*;
            import org.springframework.beans.factory.annotation.*;
            import org.springframework.cache.*;
            import org.springframework.cache.concurrent.*;
            import org.springframework.context.annotation.*;
            import org.springframework.scheduling.annotation.*;
            import org.springframework.transaction.annotation.*;
            import reactor.core.publisher.*;
            public class Example {
                @Autowired ReactiveLockTemplate reactiveLocks;
                @Autowired LockTemplate locks;
                @Autowired LockRegistry registry;
                @Autowired LockAdmin admin;
                @Autowired LeaderElection election;
                @Autowired RateLimiter limiter;
                @Autowired IdempotencyTemplate idempotency;
                long uid = 42;
                String sku = "A17";
                %s
            }
            """;

    static List<Named<String>> examples() throws IOException {
        List<Named<String>> examples = new ArrayList<>();
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            for (Path page : Stream.concat(
                            Stream.of(Path.of("../README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")))
                    .toList()) {
                EXAMPLE.matcher(Files.readString(page))
                        .results()
                        .forEach(example -> examples.add(Named.of(page.toString(), example.group(1))));
            }
        }
        return examples;
    }

    @ParameterizedTest
    @MethodSource("examples")
    void exampleCompilesAndRuns(String code, @TempDir Path classes) throws Exception {
        String members = code.startsWith("@") ? code : "public void run() throws Exception {\n" + code + "}";
        Path source = Files.writeString(classes.resolve("Example.java"), BEAN.formatted(members));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-parameters", "-proc:none", "-d", classes.toString(), source.toString());
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            Class<?> example = loader.loadClass("manual.Example");
            try (var context = TestApplication.launcher(example)
                    .resourceLoader(new DefaultResourceLoader(loader))
                    .run()) {
                for (Method method : example.getDeclaredMethods()) {
                    if (!method.isSynthetic()) {
                        method.invoke(
                                context.getBean(example),
                                Arrays.stream(method.getParameterTypes())
                                        .map(ARGUMENTS::get)
                                        .toArray());
                    }
                }
            }
        }
    }
}
