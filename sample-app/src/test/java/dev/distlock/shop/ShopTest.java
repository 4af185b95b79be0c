package dev.distlock.shop;

import dev.distlock.harness.RedisServer;
import dev.distlock.shop.stock.Stock;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;

/** The whole shop on a real Redis, started once for all the tests that extend this. */
@SpringBootTest(properties = {ShopTest.PATIENT, ShopTest.NO_TICKS})
@AutoConfigureMockMvc
public abstract class ShopTest {

    static final String PATIENT = "distributed-lock.wait-time=1m";

    /** The 30th of February: the report is scheduled, but fires only when a test says so. */
    static final String NO_TICKS = "shop.report-cron=0 0 0 30 2 *";

    protected static final RedisServer REDIS = RedisServer.start();

    @Autowired
    protected MockMvcTester http;

    @Autowired
    protected Stock stock;

    @DynamicPropertySource
    static void redis(DynamicPropertyRegistry properties) {
        properties.add("spring.data.redis.url", REDIS::url);
    }

    /** Stocks a product that no other test uses, and returns its SKU. */
    protected String newProduct(int available) {
        String sku = UUID.randomUUID().toString();
        stock.restock(sku, available);
        return sku;
    }

    /** A second shop, which shares only the Redis and the database with the first. */
    protected static ConfigurableApplicationContext startAnotherInstance() {
        return SpringApplication.run(
                ShopApplication.class,
                "--spring.main.web-application-type=none",
                "--spring.data.redis.url=" + REDIS.url(),
                "--" + PATIENT,
                "--" + NO_TICKS);
    }

    /** Starts the calls together, each on a thread of its own, and fails if any of them does. */
    protected static <T> List<T> concurrently(int calls, IntFunction<T> call) {
        CompletableFuture<Void> go = new CompletableFuture<>();
        List<CompletableFuture<T>> results = IntStream.range(0, calls)
                .mapToObj(i -> go.thenApplyAsync(ignored -> call.apply(i), new SimpleAsyncTaskExecutor()))
                .toList();
        go.complete(null);
        return results.stream().map(CompletableFuture::join).toList();
    }

    protected static List<Integer> statusesOfConcurrent(int requests, IntFunction<MvcTestResult> request) {
        return concurrently(requests, i -> request.apply(i).getResponse().getStatus());
    }
}
