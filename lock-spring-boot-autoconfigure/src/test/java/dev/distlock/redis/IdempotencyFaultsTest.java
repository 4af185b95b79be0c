package dev.distlock.redis;

import static dev.distlock.core.Fleet.await;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.LockLostException;
import dev.distlock.core.Fleet;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import dev.distlock.idempotency.SettlingIdempotencyTemplate;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IdempotencyFaultsTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer redis = fleet.own(RedisServer.start());
    final IdempotentRequest<String> request = IdempotentRequest.of("key", String.class);

    @Test
    void aFirstCallTakesTwoRoundTripsAndADuplicateOne() {
        IdempotencyTemplate calls = callsOn(redis.port());
        calls.execute("warm-up", String.class, () -> "");
        redis.commands().configResetstat();

        calls.execute(request, () -> "first");
        assertThat(redis.commands().info("commandstats")).contains("cmdstat_evalsha:calls=2,");

        calls.execute(request, () -> "second");
        calls.execute(request, () -> "third");
        assertThat(redis.commands().info("commandstats")).contains("cmdstat_evalsha:calls=4,");
        assertThat(redis.commands().ttl("lock:~distlock:once:key")).isBetween(86_300L, 86_401L);
    }

    @Test
    void aFirstCallThatVanishesLeavesTheKeyFreeAfterItsLease() {
        Relay relay = fleet.own(Relay.to(redis.port()));
        CompletableFuture<String> work = new CompletableFuture<>();
        callsOn(relay.port()).executeAsync(request.leaseTime(ofSeconds(1)), () -> work);
        await().until(() -> redis.commands().exists("lock:~distlock:once:key") == 1);
        relay.silence();

        assertThat(callsOn(redis.port()).execute(request, () -> "retry")).isEqualTo("retry");

        relay.heal();
        work.complete("late");
        assertThat(callsOn(redis.port()).execute(request, () -> "third")).isEqualTo("retry");
    }

    @Test
    void aResultThatRedisMissesIsRecordedWhenItIsBack() {
        Relay relay = fleet.own(Relay.to(redis.port()));
        assertThat(callsOn(relay.port()).execute(request, () -> {
                    relay.silence();
                    return "first";
                }))
                .isEqualTo("first");
        relay.heal();

        assertThat(callsOn(redis.port()).execute(request, () -> "second")).isEqualTo("first");
    }

    @Test
    void workThatEndsWellIsRecordedEvenIfItsKeyWasLost() {
        IdempotencyTemplate calls = callsOn(redis.port());
        assertThatThrownBy(() -> calls.execute(request, () -> {
                    redis.commands().flushall();
                    return "first";
                }))
                .isInstanceOf(LockLostException.class);

        assertThat(calls.execute(request, () -> "retry")).isEqualTo("first");
    }

    @Test
    void aFullServerStillTakesTheRecord() {
        IdempotencyTemplate calls = callsOn(redis.port());
        calls.execute(request, () -> {
            redis.commands().configSet("maxmemory", "1");
            return "first";
        });
        assertThat(calls.execute(request.waitTime(Duration.ZERO), () -> "second"))
                .isEqualTo("first");
    }

    private IdempotencyTemplate callsOn(int port) {
        return new SettlingIdempotencyTemplate(fleet.client(port));
    }
}
