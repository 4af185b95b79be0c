package dev.distlock.bench.cost;

import dev.distlock.DistributedLock;
import dev.distlock.LockTemplate;
import dev.distlock.bench.client.DistlockClient;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.context.ConfigurableApplicationContext;

/** The same lock through the annotation and through the template, in memory so that no network drowns the gap. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 7, time = 1)
@Measurement(iterations = 8, time = 1)
public class AnnotationBenchmark {

    public record Item(String sku) {}

    public static class Stock {
        @DistributedLock(name = "stock", key = "#item.sku")
        public Item reserve(Item item) {
            return item;
        }
    }

    private final ConfigurableApplicationContext context = DistlockClient.application(
                    "distributed-lock.backend=local", "logging.level.dev.distlock=error")
            .sources(Stock.class)
            .run();
    private final Stock stock = context.getBean(Stock.class);
    private final LockTemplate locks = context.getBean(LockTemplate.class);
    private final Item item = new Item("A17");

    @Benchmark
    public Item annotation() {
        return stock.reserve(item);
    }

    @Benchmark
    public Item template() {
        return locks.execute("stock:" + item.sku(), lock -> item);
    }

    @TearDown
    public void close() {
        context.close();
    }
}
