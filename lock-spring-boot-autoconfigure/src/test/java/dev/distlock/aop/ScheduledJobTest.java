package dev.distlock.aop;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.distlock.DistributedLock;
import dev.distlock.OnBusy;
import dev.distlock.autoconfigure.TestApplication;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * A minimum hold promises one run only to instances that are less than that apart. So a tick is judged only if the
 * machine let all three be on time for it and for the one before, and the test goes on until it has judged thirty.
 */
class ScheduledJobTest {

    private static final List<Attempt> ATTEMPTS = new CopyOnWriteArrayList<>();
    private static final ThreadLocal<Boolean> RAN = ThreadLocal.withInitial(() -> false);

    private record Attempt(long start, long end, boolean ran) {

        /** A timer may fire a little early. */
        long tick() {
            return (start + 50) / 1000;
        }

        /** Soon enough to meet this tick's hold, and for its own to end before the next tick. */
        boolean onTime() {
            return end < tick() * 1000 + 400;
        }
    }

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    void threeInstancesRunEachOfThirtyTicksExactlyOnce() {
        try (var first = TestApplication.launcher(Instance.class).run();
                var second = TestApplication.launcher(Instance.class).run();
                var third = TestApplication.launcher(Instance.class).run()) {
            List<Long> runs = await().atMost(Duration.ofMinutes(5))
                    .until(ScheduledJobTest::runsPerTick, ticks -> ticks.size() >= 30);
            assertThat(runs).containsOnly(1L);
        }
    }

    private static List<Long> runsPerTick() {
        Map<Long, List<Attempt>> ticks =
                ATTEMPTS.stream().filter(Attempt::onTime).collect(groupingBy(Attempt::tick));
        ticks.values().removeIf(attempts -> attempts.size() < 3);
        return ticks.keySet().stream()
                .filter(tick -> ticks.containsKey(tick - 1))
                .map(tick -> ticks.get(tick).stream().filter(Attempt::ran).count())
                .toList();
    }

    @EnableScheduling
    static class Instance {
        @Bean
        ThreadPoolTaskScheduler taskScheduler() {
            ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
            scheduler.setTaskDecorator(task -> () -> {
                RAN.remove();
                long start = System.currentTimeMillis();
                task.run();
                ATTEMPTS.add(new Attempt(start, System.currentTimeMillis(), RAN.get()));
            });
            return scheduler;
        }

        @Bean
        Job job() {
            return new Job();
        }
    }

    static class Job {
        @Scheduled(cron = "* * * * * *")
        @DistributedLock(name = "tick", waitTime = "0s", minHoldTime = "500ms", onBusy = OnBusy.SKIP)
        void tick() {
            RAN.set(true);
        }
    }
}
