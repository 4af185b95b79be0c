package dev.distlock.shop;

import static dev.distlock.harness.RedisDeployment.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.distlock.harness.FreePort;
import dev.distlock.harness.PrometheusServer;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import dev.distlock.shop.accounts.Accounts;
import dev.distlock.shop.flashsale.Entry;
import dev.distlock.shop.flashsale.FlashSale;
import dev.distlock.shop.stock.Stock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.web.client.RestClient;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The files in monitoring/, on a real Prometheus that scrapes a shop in which one thing after another goes wrong. */
class MonitoringTest {

    private static final Path ALERTS = Path.of("../monitoring/alerts.yml");
    private static final Path DASHBOARD = Path.of("../monitoring/dashboard.json");
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");
    private static final Entry ENTRY = new Entry(1, "tea");

    private final Instant start = Instant.now();
    private final int port = FreePort.find();

    @AutoClose
    private final PrometheusServer prometheus = new PrometheusServer("shop", port, ALERTS);

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final Relay network = Relay.to(redis.port());

    /** Only the accounts have short times, and they are not used while all must be well. */
    private final ConfigurableApplicationContext shop = SpringApplication.run(
            ShopApplication.class,
            "--server.port=" + port,
            "--spring.data.redis.url=redis://127.0.0.1:" + network.port(),
            "--spring.datasource.url=jdbc:h2:mem:monitored;LOCK_TIMEOUT=120000",
            "--" + ShopTest.PATIENT,
            "--" + ShopTest.NO_TICKS,
            "--distributed-lock.lease-time=2m",
            "--distributed-lock.long-hold=1s",
            "--distributed-lock.locks.account.lease-time=6s",
            "--distributed-lock.locks.account.wait-time=1s");

    private final Stock stock = shop.getBean(Stock.class);
    private final FlashSale sale = shop.getBean(FlashSale.class);
    private final Accounts accounts = shop.getBean(Accounts.class);
    private final long payer = accounts.open(1000);
    private final long payee = accounts.open(0);
    private final RestClient api = RestClient.create(prometheus.url() + "/api/v1");
    private final JsonNode rules = JsonMapper.shared()
            .valueToTree(new Yaml().load(Files.readString(ALERTS)))
            .at("/groups/0/rules");

    MonitoringTest() throws IOException {}

    @Test
    void everyAlertIsQuietUntilItsTroubleComesAndEveryPanelShowsIt() throws Exception {
        try (shop) {
            tradeInPeace();
            assertThat(rules).allSatisfy(rule -> assertThat(query(expr(rule))).isEmpty());
            assertThat(query("count_over_time(ALERTS[1h])")).isEmpty();

            repeatUntilRaised("RateLimitRefusesMostCalls", () -> sale.enter(ENTRY));
            stallAHolderAndDeleteItsKey();
            cutOffRedis();

            assertThat(rules).isNotEmpty().allSatisfy(this::wasRaisedInEachOfItsWays);
            JsonNode dashboard = JsonMapper.shared().readTree(DASHBOARD);
            assertThat(dashboard.findValuesAsString("expr")).isNotEmpty().allSatisfy(this::drawsMoreThanZero);
            assertThat(choicesOf(dashboard, "job")).containsExactly("shop");
            assertThat(choicesOf(dashboard, "name")).contains("stock", "account", "flash-sale");
        }
    }

    /** Prometheus counts only what happens after it has first seen a series. */
    private void tradeInPeace() {
        stock.restock(ENTRY.sku(), 10);
        sale.enter(ENTRY);
        sale.decide(ENTRY);
        awaitData("distlock_idempotent_calls_total and on () distlock_rate_calls_total");
        sale.enter(ENTRY);
        sale.decide(ENTRY);
        stock.restock(ENTRY.sku(), 10);
        awaitData("rate(distlock_hold_seconds_count{name='stock'}[5m]) > 0");
    }

    private void stallAHolderAndDeleteItsKey() throws SQLException {
        inBackground(this::transfer).join();
        awaitData("distlock_holders{name='account'} == 0");
        whileATransferIsStuck(() -> {
            repeatUntilRaised("LockTurnsCallersAway", this::transfer);
            repeatUntilData("max_over_time(distlock_waiters{name='account'}[5m]) > 0", this::transfer);
            awaitData(alert("LockHeldLong"));
            assertThat(redis.commands().del("shop:lock:account:" + payer)).isOne();
            awaitData(alert("LockLost"));
        });
    }

    /** One holder then has to renew, and another to release. */
    private void cutOffRedis() throws SQLException {
        whileATransferIsStuck(() -> {
            inBackground(() -> stock.reserve(ENTRY.sku(), 1, network::close));
            awaitData("distlock_renewals_total{outcome='failed'} > 0");
        });
        inBackground(this::transfer);
        inBackground(() -> sale.enter(ENTRY));
        inBackground(() -> sale.decide(ENTRY));
        awaitData(alert("LocksUnavailable"));
    }

    /** The transfer has its locks, and waits for rows that another transaction has changed. */
    private void whileATransferIsStuck(Runnable meanwhile) throws SQLException {
        String key = "shop:lock:account:" + payer;
        await().until(() -> redis.commands().exists(key) == 0);
        CompletableFuture<?> stuck;
        try (Connection other = shop.getBean(DataSource.class).getConnection();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("update accounts set balance = balance + 1");
            stuck = inBackground(this::transfer);
            await().until(() -> redis.commands().exists(key) == 1);
            meanwhile.run();
            other.rollback();
        }
        stuck.join();
    }

    private void transfer() {
        accounts.transfer(payer, payee, 1);
    }

    /** The call may fail: that is what the meters are to show. */
    private static CompletableFuture<Throwable> inBackground(Runnable call) {
        return CompletableFuture.supplyAsync(() -> catchThrowable(call::run), new SimpleAsyncTaskExecutor());
    }

    private void repeatUntilRaised(String alert, Runnable call) {
        repeatUntilData(alert(alert), call);
    }

    private void repeatUntilData(String query, Runnable call) {
        await().alias(query).until(() -> {
            inBackground(call).join();
            return !query(query).isEmpty();
        });
    }

    private void awaitData(String query) {
        repeatUntilData(query, () -> {});
    }

    /** Pending counts too: the whole expression is true, and only the minutes of its {@code for} are left. */
    private static String alert(String name) {
        return "count_over_time(ALERTS{alertname='" + name + "', job='shop'}[1h])";
    }

    private void wasRaisedInEachOfItsWays(JsonNode rule) {
        String name = rule.get("alert").asString();
        assertThat(query(alert(name))).as(name).isNotEmpty();
        assertThat(expr(rule).split("\\sor\\s")).allSatisfy(this::drawsMoreThanZero);
    }

    private void drawsMoreThanZero(String query) {
        await().untilAsserted(
                        () -> assertThat(valuesSinceStart(query)).as(query).anyMatch(value -> value > 0));
    }

    private List<Double> valuesSinceStart(String query) {
        return get("/query_range?query={q}&start={s}&end={e}&step=250ms", interpolate(query), start, Instant.now())
                .findValues("values")
                .stream()
                .flatMap(JsonNode::valueStream)
                .map(point -> Double.valueOf(point.get(1).asString()))
                .toList();
    }

    private List<String> choicesOf(JsonNode dashboard, String variable) {
        Matcher query = dashboard
                .at("/templating/list")
                .valueStream()
                .filter(entry -> entry.get("name").asString().equals(variable))
                .map(entry -> LABEL_VALUES.matcher(entry.get("query").asString()))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow();
        return get("/label/{label}/values?match[]={series}", query.group(2), interpolate(query.group(1)))
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    /** As Grafana does, with one job and all names chosen. */
    private static String interpolate(String query) {
        return query.replace("$job", "shop").replace("$name", ".*").replace("$__rate_interval", "1m");
    }

    private JsonNode query(String query) {
        return get("/query?query={query}", query).get("result");
    }

    private JsonNode get(String path, Object... values) {
        return api.get().uri(path, values).retrieve().body(JsonNode.class).get("data");
    }

    private static String expr(JsonNode rule) {
        return rule.get("expr").asString();
    }
}
