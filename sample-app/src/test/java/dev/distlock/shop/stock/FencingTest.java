package dev.distlock.shop.stock;

import static dev.distlock.shop.stock.Buyer.Way.CHECKING_ONLY_THE_WRITE;
import static dev.distlock.shop.stock.Buyer.Way.FENCED;
import static dev.distlock.shop.stock.Buyer.Way.INSIDE_A_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.distlock.harness.PostgresServer;
import dev.distlock.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Two shops on PostgreSQL sell the last item, and the first is frozen past its lease between its read and its write. */
class FencingTest {

    private static final String REFUSED_BY_THE_FENCE = StaleTokenException.class.getSimpleName();

    @AutoClose
    static final RedisServer redis = RedisServer.start();

    @AutoClose
    static final PostgresServer postgres = PostgresServer.start();

    @AutoClose
    static final Buyer late = new Buyer(1, redis.url(), postgres.url());

    @AutoClose
    static final Buyer next = new Buyer(2, redis.url(), postgres.url());

    private static final DataSource database = new DriverManagerDataSource(postgres.url());

    private final JdbcClient db = JdbcClient.create(database);
    private final StockTable table = new StockTable(db);
    private final String sku = UUID.randomUUID().toString();

    @BeforeAll
    static void createTables() {
        new ResourceDatabasePopulator(new ClassPathResource("schema.sql")).execute(database);
    }

    @BeforeEach
    void stockOneItem() {
        table.addIfMissing(sku);
        table.writeUnfenced(sku, 1);
    }

    @Test
    void aLateWriteIsRefusedAfterTheNextHolderHasSoldTheItem() {
        overtake(FENCED);
        assertThat(next.awaitRead()).isOne();
        next.finish();

        assertThat(wakeAndFinish()).isEqualTo(REFUSED_BY_THE_FENCE);

        assertThat(buyers()).containsExactly(next.uid);
        assertThat(table.read(sku)).isZero();
    }

    @Test
    void aLateWriteIsRefusedWhenTheNextHolderHasOnlyRead() {
        overtake(FENCED);
        assertThat(next.awaitRead()).isOne();

        String outcome = wakeAndFinish();
        next.finish();

        assertThat(outcome).isEqualTo(REFUSED_BY_THE_FENCE);
        assertThat(buyers()).containsExactly(next.uid);
        assertThat(table.read(sku)).isZero();
    }

    @Test
    void checkingTheTokenOnlyOnTheWriteSellsOneItemTwice() {
        overtake(CHECKING_ONLY_THE_WRITE);
        assertThat(next.awaitRead()).isOne();

        wakeAndFinish();
        next.finish();

        assertThat(buyers()).containsExactlyInAnyOrder(late.uid, next.uid);
    }

    @Test
    void aStampInAnOpenTransactionMakesTheNextHolderWaitForThePausedOne() {
        overtake(INSIDE_A_TRANSACTION);
        await().atMost(Duration.ofMinutes(1)).until(this::aStampWaitsForTheRow);

        String outcome = wakeAndFinish();
        next.awaitRead();
        next.finish();

        assertThat(outcome).isNotEqualTo(REFUSED_BY_THE_FENCE);
        assertThat(buyers()).hasSize(1);
        assertThat(table.read(sku)).isZero();
    }

    @Test
    void theManualShowsTheStatementsThatAreTestedHere() throws IOException {
        List<String> statements = Pattern.compile("(?ms)^```sql$(.*?)^```$")
                .matcher(Files.readString(Path.of("../docs/fencing.md")))
                .results()
                .flatMap(block -> block.group(1).lines())
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .map(line -> line.replace(";", ""))
                .toList();

        assertThat(statements).containsExactly(StockTable.STAMP, StockTable.READ, StockTable.WRITE, Buyer.NAIVE_WRITE);
    }

    /** The next buyer is granted the lock only when the frozen one's lease has run out. */
    private void overtake(Buyer.Way way) {
        late.beginToBuy(sku, way);
        assertThat(late.awaitRead()).isOne();
        late.jvm.pause();
        next.beginToBuy(sku, way);
    }

    private String wakeAndFinish() {
        late.jvm.resume();
        return late.finish();
    }

    private boolean aStampWaitsForTheRow() {
        return db.sql(
                        "select count(*) > 0 from pg_stat_activity where wait_event_type = 'Lock' and query like '%set fence%'")
                .query(Boolean.class)
                .single();
    }

    private List<Long> buyers() {
        return db.sql("select uid from orders where sku = ?")
                .param(sku)
                .query(Long.class)
                .list();
    }
}
