package dev.distlock.test;

import java.util.Map;
import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotationMetadata;

/** Sets the back end before any configuration reads it. Boot's {@code @PropertyMapping} would need its test library. */
final class LocalBackend implements ImportSelector {

    private final ConfigurableEnvironment environment;

    LocalBackend(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public String[] selectImports(AnnotationMetadata test) {
        environment
                .getPropertySources()
                .addFirst(new MapPropertySource("distlockTest", Map.of("distributed-lock.backend", "local")));
        return new String[0];
    }
}
