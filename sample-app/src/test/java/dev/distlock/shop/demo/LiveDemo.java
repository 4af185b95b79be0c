package dev.distlock.shop.demo;

import dev.distlock.LockAdmin;
import dev.distlock.LockTemplate;
import dev.distlock.harness.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerResponse;

/** What {@code scripts/demo --serve} runs. It serves the page itself, which so outlives a dead or paused shop. */
public final class LiveDemo implements AutoCloseable {

    private final RedisServer redis = RedisServer.start();
    private final Database database = new Database();
    private final List<Shop> shops = List.of(new Shop("shop-a", redis, database), new Shop("shop-b", redis, database));
    private final ConfigurableApplicationContext site = new SpringApplicationBuilder(Site.class)
            .initializers(context -> context.getBeanFactory().registerSingleton("demo", this))
            .registerShutdownHook(false)
            .run(
                    "--spring.profiles.active=live",
                    "--server.address=127.0.0.1",
                    "--server.port=0",
                    "--spring.data.redis.url=" + redis.url());

    LiveDemo() throws SQLException {
        shops.forEach(Shop::awaitStart);
    }

    public static void main(String[] args) throws SQLException {
        System.out.println("Starting Redis, a database and two instances of the shop...");
        // The servers' threads would keep a half-started demo alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        LiveDemo demo = new LiveDemo();
        // The harness ends every child with this JVM; this clears away Redis's directory too.
        Runtime.getRuntime().addShutdownHook(new Thread(demo.redis::close));
        System.out.printf("%nThe page is at %s (Ctrl-C stops everything).%n", demo.address());
        browse(demo.address());
    }

    private static void browse(URI page) {
        boolean mac = System.getProperty("os.name").startsWith("Mac");
        if (mac || System.getenv("DISPLAY") != null || System.getenv("WAYLAND_DISPLAY") != null) {
            try {
                new ProcessBuilder(mac ? "open" : "xdg-open", page.toString())
                        .inheritIO()
                        .start();
            } catch (IOException noOpener) {
                System.out.println("Open it in a browser.");
            }
        }
    }

    URI address() {
        return URI.create(site.getEnvironment().resolveRequiredPlaceholders("http://127.0.0.1:${local.server.port}/"));
    }

    @Override
    public void close() {
        site.close();
        shops.forEach(Shop::close);
        database.close();
        redis.close();
    }

    /** Not a {@code @Configuration}, or the shops' component scan would find it. */
    @EnableAutoConfiguration
    @Import(OwnPageOnly.class)
    static class Site {

        @Bean
        Locks pageLocks(LockAdmin admin, LockTemplate template) {
            return new Locks(admin, template);
        }

        @Bean
        Trials trials(LiveDemo demo, Locks locks) {
            return new Trials(demo.shops, demo.database, locks);
        }

        @Bean
        RouterFunction<ServerResponse> routes(Trials trials, Locks locks) {
            return Routes.to(trials, locks);
        }
    }
}
