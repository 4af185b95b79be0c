package dev.distlock.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** Registers the meters of one tag. */
record Instruments(MeterRegistry registry, String tag) {

    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 500, 2_000, 10_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    Counter counter(String name, String description, String... tags) {
        return Counter.builder(name)
                .description(description)
                .tag("name", tag)
                .tags(tags)
                .register(registry);
    }

    Timer timer(String name, String description, String... tags) {
        return Timer.builder(name)
                .description(description)
                .tag("name", tag)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    LongAdder gauge(String name, String description) {
        LongAdder count = new LongAdder();
        Gauge.builder(name, count, LongAdder::sum)
                .description(description)
                .tag("name", tag)
                .register(registry);
        return count;
    }
}
