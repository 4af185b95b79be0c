package dev.distlock.shop;

import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.env.Environment;

/** The shop in a JVM of its own, on a free port. */
public final class ShopInstance implements AutoCloseable {

    private static final String PROCESS = "Process ";
    private static final String LISTENING = "Listening on ";

    private final ChildJvm jvm;

    public ShopInstance(RedisServer redis, String databaseUrl, boolean aheadOfTime, String... moreArgs) {
        Stream<String> args = Stream.of(
                "--server.port=0",
                "--spring.data.redis.url=" + redis.url(),
                "--spring.datasource.url=" + databaseUrl,
                // Room and time for a whole crowd, so that no buyer is turned away because the machine is slow.
                "--server.tomcat.accept-count=1000",
                "--spring.datasource.hikari.connection-timeout=120000",
                "--distributed-lock.wait-time=2m");
        jvm = ChildJvm.startQuickly(
                List.of("-Dspring.aot.enabled=" + aheadOfTime),
                ShopInstance.class,
                Stream.concat(args, Stream.of(moreArgs)).toArray(String[]::new));
    }

    public ChildJvm jvm() {
        return jvm;
    }

    /** Call it at most once, and before {@link #awaitAddress}. */
    public long awaitPid() {
        return Long.parseLong(jvm.awaitLine(PROCESS).substring(PROCESS.length()));
    }

    /** Waits until the shop has started. Call it once. */
    public URI awaitAddress() {
        return URI.create(jvm.awaitLine(LISTENING, Duration.ofMinutes(3)).substring(LISTENING.length()));
    }

    @Override
    public void close() {
        jvm.close();
    }

    public static void main(String[] args) {
        System.out.println(PROCESS + ProcessHandle.current().pid());
        // Boot finds the generated code by the main class, and fails to start without it.
        Environment shop = new SpringApplicationBuilder(ShopApplication.class)
                .main(ShopApplication.class)
                .run(args)
                .getEnvironment();
        System.out.println(LISTENING + shop.resolveRequiredPlaceholders("http://127.0.0.1:${local.server.port}"));
    }
}
