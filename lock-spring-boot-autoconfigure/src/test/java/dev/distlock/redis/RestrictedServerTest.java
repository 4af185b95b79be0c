package dev.distlock.redis;

import static dev.distlock.core.Fleet.NO_GRACE;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockUnavailableException;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.RateContract;
import dev.distlock.core.RateStore;
import dev.distlock.harness.FreePort;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.SelfSigned;
import dev.distlock.idempotency.SettlingIdempotencyTemplate;
import dev.distlock.ratelimit.ReservingRateLimiter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Servers that want a login, or allow less than everything, as managed ones do. */
@ExtendWith(OutputCaptureExtension.class)
class RestrictedServerTest {

    private static final String SECRET = "s3cret-word";

    @RegisterExtension
    final Fleet fleet = new Fleet();

    @Test
    void leastAclInTheManualIsEnoughAndCostsNothing(CapturedOutput log) throws Exception {
        String rule = Files.readAllLines(Path.of("../docs/deployment.md")).stream()
                .filter(line -> line.startsWith("ACL SETUSER "))
                .findFirst()
                .orElseThrow();
        RedisServer redis =
                fleet.own(RedisServer.start(("--user " + rule.substring("ACL SETUSER ".length())).split(" ")));
        var replica = fleet.own(RedisServer.start("--replicaof", "127.0.0.1", "" + redis.port()));
        await().until(() -> replica.info("master_link_status").equals("up")
                && redis.info("slave0").contains("online"));
        String[] login = {"username=locks", "password=secret", "database=3"};

        assertHandsOver(client(redis, login), client(redis, login));

        redis.commands().select(3);
        assertThat(redis.commands().keys("*")).containsExactly("lock:~distlock:tokens");
        assertLimitsRecordsAndInspects(client(redis, login), redis);
        assertThat(log).doesNotContain("refuses");
    }

    @Test
    void wrongPasswordGetsAQuickErrorThatDoesNotShowIt(CapturedOutput log) {
        RedisServer redis = fleet.own(RedisServer.start("--requirepass", SECRET));

        assertThat(isFree(client(redis, "password=" + SECRET), "a")).isTrue();
        assertThatThrownBy(() -> client(redis, "password=not-" + SECRET)
                        .acquire(LockRequest.of("a").waitTime(Duration.ofHours(1))))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("password")
                .satisfies(error -> assertThat(Throwables.getStackTrace(error)).doesNotContain(SECRET));
        assertThat(log).doesNotContain(SECRET);
    }

    @Test
    void tlsComesFromTheApplicationsBundle(@TempDir Path directory) throws Exception {
        String key = directory.resolve("key.pem").toString();
        String certificate = directory.resolve("certificate.pem").toString();
        SelfSigned.write(Path.of(key), Path.of(certificate));
        int port = FreePort.find();
        RedisServer redis = fleet.own(RedisServer.start(
                "--tls-port",
                "" + port,
                "--tls-key-file",
                key,
                "--tls-cert-file",
                certificate,
                "--tls-auth-clients",
                "no"));
        RedisAddress address = Fleet.addressOf(List.of(
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.port=" + port,
                "spring.data.redis.ssl.bundle=redis",
                "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + certificate));

        assertHandsOver(fleet.client(new RedisLockStore(address, NO_GRACE)), fleet.client(redis.port()));
    }

    @ParameterizedTest
    @CsvSource({"-wait, WAIT", "-info, INFO", "resetchannels, pub/sub", "-@pubsub, pub/sub"})
    void locksWorkWithWhatIsLeftAndTheCostIsSaidOnce(String restriction, String named, CapturedOutput log) {
        RedisServer redis =
                fleet.own(RedisServer.start("--user", "app", "on", ">pw", "~*", "&*", "+@all", "-config", restriction));
        fleet.own(RedisServer.start("--replicaof", "127.0.0.1", "" + redis.port()));
        await().until(() -> redis.info("slave0").contains("online"));

        assertHandsOver(client(redis, "username=app", "password=pw"), fleet.client(redis.port()));

        assertThat(log.getAll()).containsOnlyOnce("Redis refuses " + named);
    }

    @Test
    void serverThatRefusesKeysOfSeveralSlotsWorksBehindAPlainAddress() {
        RedisServer redis = fleet.own(RedisServer.start("--cluster-enabled", "yes"));
        redis.commands().clusterAddSlots(IntStream.range(0, 16384).toArray());
        await().until(() -> redis.commands().clusterInfo().contains("cluster_state:ok"));
        LockEngine client = fleet.client(redis.port());

        assertThat(isFree(
                        client,
                        LockRequest.of(
                                IntStream.range(0, 100).mapToObj(i -> "n" + i).toList())))
                .isTrue();
        assertHandsOver(client, fleet.client(redis.port(), new RedisSettings("lock:", OptionalInt.of(0), ZERO)));
    }

    @Test
    void policyThatCanEvictLocksIsInTheStartUpLog(CapturedOutput log) {
        RedisServer redis = fleet.own(RedisServer.start("--maxmemory", "100mb", "--maxmemory-policy", "volatile-lru"));

        fleet.client(redis.port());

        assertThat(log).contains("maxmemory-policy volatile-lru");
    }

    @Test
    void sentinelsAndTheirPrimaryMayHaveDifferentPasswords() {
        RedisServer primary = fleet.own(RedisServer.start("--requirepass", SECRET));
        RedisServer sentinel =
                fleet.own(RedisServer.startSentinel("requirepass other\nsentinel monitor locks 127.0.0.1 "
                        + primary.port() + " 1\nsentinel auth-pass locks " + SECRET + "\n"));
        String[] group = {
            "sentinel.nodes=" + sentinel.address(),
            "sentinel.password=other",
            "password=" + SECRET,
            "sentinel.master=locks"
        };

        assertHandsOver(client(primary, group), client(primary, group));

        group[3] = "sentinel.master=misspelt";
        assertThatThrownBy(
                        () -> client(primary, group).acquire(LockRequest.of("a").waitTime(Duration.ofHours(1))))
                .hasMessageContaining("spring.data.redis.sentinel.master");
    }

    private LockEngine client(RedisServer redis, String... settings) {
        List<String> properties = Stream.concat(
                        Stream.of("host=127.0.0.1", "port=" + redis.port()), Stream.of(settings))
                .map(setting -> "spring.data.redis." + setting)
                .toList();
        return fleet.client(new RedisLockStore(Fleet.addressOf(properties), NO_GRACE));
    }

    /** Goes through a grant, a queue, an expiry, a renewal and a release. */
    private static void assertHandsOver(LockEngine client, LockEngine other) {
        LockRequest request = LockRequest.of("a").leaseTime(ofSeconds(2));
        LockHandle first = other.acquire(request.minHoldTime(ofMillis(300)));
        CompletableFuture<LockHandle> waiting = client.acquireAsync(request);
        first.close();
        LockHandle second = waiting.join();
        assertThat(other.tryAcquire(request.waitTime(ofSeconds(1)))).isEmpty();
        CompletableFuture<LockHandle> third = other.acquireAsync(request);
        second.close();
        third.join().close();
    }

    /** Between them, these reach every command that locks alone do not. */
    private static void assertLimitsRecordsAndInspects(LockEngine client, RedisServer redis) {
        RateLimiter limiter = new ReservingRateLimiter(client);
        RateLimit limit = RateLimit.of("a", 1, Duration.ofHours(1));
        String[] spentTurns = Collections.nCopies(20, "1").toArray(String[]::new);
        redis.commands().rpush("lock:" + RateStore.nameOf(limit), spentTurns);
        assertThat(RateContract.allowedOf(2, limiter, limit)).isEqualTo(1);

        var once = new SettlingIdempotencyTemplate(client);
        once.execute("paid", String.class, () -> "first");
        assertThat(once.execute("paid", String.class, () -> "second")).isEqualTo("first");

        LockHandle held = client.acquire("held");
        assertThat(client.inspect("held").join())
                .isNotEqualTo(client.inspect("free").join());
        assertThat(client.scan("he", null).join().names()).containsExactly("held");
        assertThat(client.checkup().join().problem()).isNull();
        held.close();
    }
}
