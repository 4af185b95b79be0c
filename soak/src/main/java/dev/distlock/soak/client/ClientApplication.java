package dev.distlock.soak.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.LockTemplate;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.Eventually;
import dev.distlock.harness.Relay;
import dev.distlock.soak.history.Journal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.apache.commons.logging.LogFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** An application with the starter on its class path, which follows the orders on its standard input. */
public final class ClientApplication {

    private final ConfigurableApplicationContext context;
    private final Setup setup;
    private final LockEngine engine;
    private final Network network;
    private final Journal journal;
    private final Workload workload;
    private final Random random;

    private ClientApplication(ConfigurableApplicationContext context) {
        this.context = context;
        this.setup = Binder.get(context.getEnvironment()).bindOrCreate("soak", Setup.class);
        this.engine = (LockEngine) context.getBean(LockTemplate.class);
        this.network = context.getBean(Network.class);
        this.journal = new Journal(Path.of(setup.journal()));
        this.workload = new Workload(engine, journal);
        this.random = new Random(setup.seed());
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        // A worker that died quietly would leave a history that proves less than it seems to.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            LogFactory.getLog(ClientApplication.class).error(thread.getName() + " failed.", failure);
            Runtime.getRuntime().halt(1);
        });
        Network network = new Network();
        ClientApplication application = new ClientApplication(new SpringApplicationBuilder(Wiring.class)
                .bannerMode(Banner.Mode.OFF)
                .initializers(
                        new Detours(network),
                        context -> context.getBeanFactory().registerSingleton("network", network))
                .run(args));
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order; (order = orders.readLine()) != null; ) {
            System.out.println(order + " " + application.follow(Order.valueOf(order)));
        }
    }

    private boolean follow(Order order) throws InterruptedException {
        switch (order) {
            case WORK -> work();
            case CUT -> network.onAll(Relay::cut);
            case SILENCE -> network.setSilent(true);
            case SILENCE_A_MINORITY -> network.silenceSome(false, random);
            case SILENCE_A_MAJORITY -> network.silenceSome(true, random);
            case STALL -> network.onAll(Relay::stall);
            case HEAL -> network.setSilent(false);
            case BLACKHOLE -> network.onAll(Relay::blackhole);
            case AWAIT_A_GRANT -> {
                int before = journal.size();
                return Eventually.within(Duration.ofSeconds(30), () -> journal.size() > before);
            }
            case STOP_WORK -> workload.stop();
            case AWAIT_IDLE -> {
                // A release of unknown outcome is repeated, at doubling intervals, until its lease is over.
                return Eventually.within(setup.longLease().multipliedBy(2).plusSeconds(5), engine::isIdle);
            }
            case SHUT_DOWN -> context.close();
        }
        return true;
    }

    private void work() {
        Stalls.watch();
        boolean redlock = context.getEnvironment().containsProperty(Detours.NODES);
        workload.start(redlock ? Habit.ofEveryBackend(setup.longLease()) : Habit.all(setup.longLease()), random);
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Wiring {

        @Bean
        @ConditionalOnBooleanProperty("soak.relayed")
        ClientResourcesBuilderCustomizer throughRelays(Network network) {
            return resources -> resources.socketAddressResolver(network);
        }
    }
}
