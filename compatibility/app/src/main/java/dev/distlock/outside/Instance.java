package dev.distlock.outside;

import dev.distlock.LockRegistry;
import dev.distlock.LockTemplate;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** One application context. Two of them share nothing but Redis. */
record Instance(ConfigurableApplicationContext context) implements AutoCloseable {

    static Instance start(List<String> properties, boolean lazy) {
        return new Instance(new SpringApplicationBuilder(OutsideApplication.class)
                .properties(properties.toArray(String[]::new))
                .lazyInitialization(lazy)
                .run());
    }

    Stock stock() {
        return context.getBean(Stock.class);
    }

    Payments payments() {
        return context.getBean(Payments.class);
    }

    LockTemplate template() {
        return context.getBean(LockTemplate.class);
    }

    LockRegistry registry() {
        return context.getBean(LockRegistry.class);
    }

    @Override
    public void close() {
        context.close();
    }
}
