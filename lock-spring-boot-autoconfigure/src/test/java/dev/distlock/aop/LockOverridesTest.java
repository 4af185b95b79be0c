package dev.distlock.aop;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.distlock.DistributedLock;
import dev.distlock.LockMode;
import dev.distlock.LockOptions;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.autoconfigure.TestApplication;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class LockOverridesTest {

    private static final String LOCKS = "distributed-lock.locks";

    private final ApplicationContextRunner runner = TestApplication.runner().withBean(Jobs.class);

    @Test
    void theAnnotationsTermsStandWithoutAnOverride() {
        assertThat(termsOf(runner))
                .isEqualTo(new LockOptions(
                        ofSeconds(1), ofSeconds(20), ofSeconds(0), ofSeconds(40), true, LockMode.EXCLUSIVE, 2));
    }

    @Test
    void everyTermCanBeOverriddenAndAnEmptyValueRestoresTheDefault() {
        assertThat(termsOf(runner.withPropertyValues(
                        "patience=5s",
                        LOCKS + ".job.wait-time=${patience}",
                        LOCKS + ".job.leaseTime=PT6S",
                        LOCKS + ".job.min_hold_time=70s",
                        LOCKS + ".job.max-hold-time=",
                        LOCKS + ".job.fair=FALSE",
                        LOCKS + ".job.permits=8")))
                .isEqualTo(
                        new LockOptions(ofSeconds(5), ofSeconds(6), ofSeconds(70), null, false, LockMode.EXCLUSIVE, 8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hourly-report | distributed-lock.locks.hourly-report.lease-time
            billing.run   | distributed-lock.locks.billing.run.lease-time
            order:pay     | distributed-lock.locks.order:pay.lease-time
            nightlyJob    | distributed-lock.locks.nightlyJob.lease-time
            Order:Pay/1.x | distributed-lock.locks[Order:Pay/1.x].lease-time
            库存          | distributed-lock.locks.[库存].lease-time
            hourly-report | DISTRIBUTEDLOCK_LOCKS_HOURLYREPORT_LEASETIME
            hourly-report | DISTRIBUTED_LOCK_LOCKS_HOURLY_REPORT_LEASE_TIME
            shard:2       | DISTRIBUTEDLOCK_LOCKS_SHARD_2_LEASETIME
            """)
    void everySpellingOfANameReachesRedis(String name, String property) {
        with(source(property, "10m"))
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addLast(new MapPropertySource("name", Map.of("name", name))))
                .run(context -> assertThat(context.getBean(Jobs.class).ttl(7)).isBetween(500L, 700L));
    }

    @Test
    void anEnvironmentVariableWinsOverAFile() {
        ApplicationContextRunner both = with(source("DISTRIBUTEDLOCK_LOCKS_JOB_PERMITS", "9"))
                .withInitializer(context ->
                        context.getEnvironment().getPropertySources().addLast(source(LOCKS + "[job].permits", "3")));
        assertThat(termsOf(both).permits()).isEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            distributed-lock.locks.job.wait-tme      | 1s   | Correct the spelling
            DISTRIBUTEDLOCK_LOCKS_JOB_WAITTME        | 1s   | Correct the spelling
            distributed-lock.locks.job.mode          | x    | Correct the spelling
            distributed-lock.locks.order             | pay  | backslash before a colon
            distributed-lock.locks.库存.fair         | true | in brackets
            distributed-lock.locks.absent.wait-time  | soon | is no duration
            distributed-lock.locks.absent.permits    | 0    | one permit at least
            distributed-lock.locks.job.permits       | many | a whole number
            distributed-lock.locks.job.fair          | ture | true or false
            distributed-lock.locks.job.min-hold-time | 1h   | above the maximum
            distributed-lock.locks[a:b].permits      | 2    | permits mean nothing
            distributed-lock.locks.a-b.fair          | true | could mean
            """)
    void anOverrideThatCannotWorkStopsTheStartWithItsCure(String property, String value, String cure) {
        with(source(property, value))
                .run(context -> assertThat(context).getFailure().hasMessageContainingAll("lock.locks", cure));
    }

    @Test
    void bracketsTellSimilarNamesApart() {
        with(source(LOCKS + "[a-b].permits", "2"))
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anOverrideForNoAnnotationIsReported(CapturedOutput output) {
        runner.withPropertyValues(LOCKS + ".jbo.fair=true", LOCKS + ".job.fair=true")
                .run(context ->
                        assertThat(output).contains("jbo.fair has no effect").doesNotContain("job.fair"));
    }

    private ApplicationContextRunner with(PropertySource<?> source) {
        return runner.withInitializer(
                context -> context.getEnvironment().getPropertySources().addFirst(source));
    }

    private static PropertySource<?> source(String property, String value) {
        return property.startsWith("DISTRIBUTED")
                ? new SystemEnvironmentPropertySource("test-systemEnvironment", Map.of(property, value))
                : new MapPropertySource("file", Map.of(property, value));
    }

    private static LockOptions termsOf(ApplicationContextRunner runner) {
        LockTemplate echo = mock(LockTemplate.class);
        when(echo.execute(any(LockRequest.class), any())).then(call -> call.getArgument(0));
        LockOptions[] terms = new LockOptions[1];
        runner.withBean(LockTemplate.class, () -> echo)
                .run(context ->
                        terms[0] = ((LockRequest) context.getBean(Jobs.class).job())
                                .getOptions()
                                .get(0));
        return terms[0];
    }

    static class Jobs {
        @DistributedLock(
                name = "job",
                waitTime = "1s",
                leaseTime = "20s",
                maxHoldTime = "40s",
                fair = true,
                permits = 2)
        Object job() {
            return "ran";
        }

        @DistributedLock(name = "${name:other}", key = "#id", leaseTime = "5s")
        long ttl(long id) {
            return TestApplication.REDIS.commands().ttl("lock:" + TestApplication.currentLock());
        }

        @DistributedLock(name = "a:b", mode = LockMode.SHARED)
        void colon() {}

        @DistributedLock(name = "a-b")
        void dash() {}
    }
}
