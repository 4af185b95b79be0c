package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import dev.distlock.autoconfigure.DistributedLockAutoConfigurationTest.Job;
import dev.distlock.harness.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class DistributedLockPropertiesTest {

    @ParameterizedTest
    @ValueSource(strings = {"shop/", ""})
    void thePrefixAndTheLeaseReachRedis(String prefix) {
        TestApplication.runner()
                .withPropertyValues("distributed-lock.key-prefix=" + prefix, "distributed-lock.lease-time=10m")
                .run(context -> {
                    long ttl = context.getBean(LockTemplate.class)
                            .execute("a", lock -> REDIS.commands().ttl(prefix + "a"));
                    assertThat(ttl).isBetween(500L, 700L);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "wait-time,-1s",
        "wait-time,soon",
        "lease-time,5ms",
        "replica-acks,-1",
        "replica-acks,all",
        "restart-grace,500ms",
        "enabled,flase",
        "backend,memory",
        "wait-tme,5s"
    })
    void aBadOrMisspeltPropertyStopsTheStartAndIsNamed(String property, String value, CapturedOutput output) {
        assertThatException()
                .isThrownBy(() -> TestApplication.launcher().run("--distributed-lock." + property + "=" + value));
        assertThat(output).containsSubsequence("APPLICATION FAILED TO START", "distributed-lock." + property);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "url=redis://:s3cret ^@127.0.0.1:PORT",
                "url=reds://:s3cret@127.0.0.1:PORT",
                "uri=redis://:s3cret@127.0.0.1:PORT"
            })
    void aMistakeInTheUrlDoesNotLogItsPassword(String property, CapturedOutput output) {
        String argument = "--distributed-lock.redis." + property.replace("PORT", "" + REDIS.port());
        assertThatException().isThrownBy(() -> TestApplication.launcher().run(argument));
        assertThat(output).contains("distributed-lock.redis.ur").doesNotContain("s3cret");
    }

    @Test
    void aMistakeBesideTheUrlDoesNotLogItsPassword(CapturedOutput output) {
        assertThatException()
                .isThrownBy(() -> TestApplication.launcher()
                        .run(
                                "--distributed-lock.redis.url=redis://:s3cret@127.0.0.1:" + REDIS.port(),
                                "--distributed-lock.wait-time=-1s"));
        assertThat(output).contains("distributed-lock.wait-time").doesNotContain("s3cret");
    }

    @Test
    void theUrlPutsLocksOnARedisOfTheirOwn(CapturedOutput output) {
        try (RedisServer own = RedisServer.start("--requirepass", "s3cret")) {
            TestApplication.runner()
                    .withPropertyValues("distributed-lock.redis.url=redis://:s3cret@127.0.0.1:" + own.port())
                    .run(context -> {
                        long keys = context.getBean(LockTemplate.class)
                                .execute("a", lock -> own.commands().exists("lock:a"));
                        assertThat(keys).isOne();
                        assertThat(context.getBean(DistributedLockProperties.class)
                                        .toString())
                                .doesNotContain("s3cret");
                    });
        }
        assertThat(output).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "LOCAL", "Local"})
    void theLocalBackendLocksWithNoRedisAndSaysSoOnce(String backend, CapturedOutput output) {
        TestApplication.withoutConnectionFactory()
                .withPropertyValues("distributed-lock.backend=" + backend, "distributed-lock.wait-time=0s")
                .withBean(Job.class)
                .run(context -> {
                    Job job = context.getBean(Job.class);
                    assertThat(job.run()).isEqualTo("job");
                    try (LockHandle taken = TestApplication.occupy(context, "job")) {
                        assertThatExceptionOfType(LockBusyException.class).isThrownBy(job::run);
                        assertThat(TestApplication.isTaken("job")).isFalse();
                    }
                });
        assertThat(output).containsOnlyOnce("Locks hold in this JVM only");
    }

    @Test
    void theLocalBackendIsNoFallbackForAMissingRedis() {
        TestApplication.withoutConnectionFactory()
                .run(context -> assertThat(context).hasFailed());
    }

    @Test
    void anIdeFindsThePropertiesWithTheirDescriptions() throws Exception {
        assertThat(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"), UTF_8))
                .contains("distributed-lock.wait-time", "Zero tries once", "distributed-lock.redis.url", "\"auto\"");
    }
}
