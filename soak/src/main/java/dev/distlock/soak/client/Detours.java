package dev.distlock.soak.client;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Lists relays in place of Redlock's nodes, which are dialled without the application's resolver. */
record Detours(Network network) implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    static final String NODES = "distributed-lock.redlock.nodes";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        ConfigurableEnvironment environment = context.getEnvironment();
        String[] nodes = environment.getProperty(NODES, String[].class);
        if (nodes != null && environment.getRequiredProperty("soak.relayed", Boolean.class)) {
            List<String> relays = Stream.of(nodes).map(network::detour).toList();
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource("detours", Map.of(NODES, String.join(",", relays))));
        }
    }
}
