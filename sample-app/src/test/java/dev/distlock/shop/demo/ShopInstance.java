package dev.distlock.shop.demo;

import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import dev.distlock.shop.ShopApplication;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.env.Environment;

/** The shop in a JVM of its own, on a free port. */
final class ShopInstance implements AutoCloseable {

    private static final String LISTENING = "Listening on ";

    private final ChildJvm jvm;

    ShopInstance(RedisServer redis, Database database, boolean aheadOfTime) {
        jvm = ChildJvm.startQuickly(
                List.of("-Dspring.aot.enabled=" + aheadOfTime),
                ShopInstance.class,
                "--server.port=0",
                "--spring.data.redis.url=" + redis.url(),
                "--spring.datasource.url=" + database.url(),
                // Room and time for the whole crowd, so that no buyer is turned away because the machine is slow.
                "--server.tomcat.accept-count=1000",
                "--spring.datasource.hikari.connection-timeout=120000",
                "--distributed-lock.wait-time=2m");
    }

    /** Waits until the shop has started. Call it once. */
    URI awaitAddress() {
        return URI.create(jvm.awaitLine(LISTENING, Duration.ofMinutes(3)).substring(LISTENING.length()));
    }

    @Override
    public void close() {
        jvm.close();
    }

    public static void main(String[] args) {
        // Boot finds the generated code by the main class, and fails to start without it.
        Environment shop = new SpringApplicationBuilder(ShopApplication.class)
                .main(ShopApplication.class)
                .run(args)
                .getEnvironment();
        System.out.println(LISTENING + shop.resolveRequiredPlaceholders("http://127.0.0.1:${local.server.port}"));
    }
}
