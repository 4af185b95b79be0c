package dev.distlock.redis;

import static dev.distlock.core.Fleet.DEFAULTS;
import static dev.distlock.core.Fleet.GRACE;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.lossOf;
import static dev.distlock.core.Fleet.once;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockUnavailableException;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import dev.distlock.harness.SentinelGroup;
import io.lettuce.core.internal.HostAndPort;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.MappingSocketAddressResolver;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class SentinelFaultsTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final SentinelGroup redis = fleet.own(SentinelGroup.start(1));
    final LockEngine holder = fleet.client(redis, DEFAULTS);
    final LockEngine rival = fleet.client(redis, DEFAULTS);

    @Test
    void lockStaysHeldAndItsWaiterWakesWhenThePrimaryDies() {
        LockHandle lock = holder.acquire(LockRequest.of("a").leaseTime(ofSeconds(60)));
        CompletableFuture<LockHandle> waiting =
                rival.acquireAsync(LockRequest.of("a").waitTime(ofSeconds(90)));

        redis.downAfter(GRACE.plusSeconds(1));
        redis.primary().kill();

        rival.acquire(LockRequest.of("b").waitTime(ofSeconds(45))).close();
        assertThat(lock.isHeld()).isTrue();
        assertThat(waiting).isNotDone();
        lock.close();
        assertThat(waiting.join().fencingToken()).isGreaterThan(lock.fencingToken());
    }

    @Test
    void clientsMoveToTheNewPrimaryThoughTheOldOneLivesOn() {
        RedisServer old = redis.primary();
        LockHandle lock = holder.acquire("a");

        redis.failOver();

        assertThat(isFree(fleet.client(redis, DEFAULTS), "a") && lock.isHeld()).isFalse();
        await().until(() -> rival.execute("b", b -> redis.primary().commands().exists("lock:b") == 1));
        assertThat(redis.primary()).isNotSameAs(old);
        assertThat(lock.isHeld()).isTrue();
    }

    @Test
    void oneSentinelMayFailButAClientThatReachesNoMajorityTrustsNoPrimary() {
        LockHandle lock = holder.acquire("a");
        redis.sentinels().get(0).pause();
        await().during(GRACE).until(() -> lock.isHeld() && isFree(rival, "b"));

        redis.sentinels().get(1).pause();

        assertThat(lossOf(lock)).succeedsWithin(GRACE.plusSeconds(1));
        assertThatThrownBy(() -> rival.acquire(once("b")))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("Sentinels");
    }

    @Test
    void portThatIsClosedToOneClientAloneProvesNothing() {
        RedisServer primary = redis.primary();
        Relay tunnel = fleet.own(Relay.to(primary.port()));
        ClientResources resources = ClientResources.builder()
                .socketAddressResolver(MappingSocketAddressResolver.create((UnaryOperator<HostAndPort>)
                        to -> to.getPort() == primary.port() ? HostAndPort.of("127.0.0.1", tunnel.port()) : to))
                .build();
        fleet.own(resources::shutdown);
        var sentinels = new RedisSentinelConfiguration(
                SentinelGroup.NAME,
                redis.sentinels().stream().map(RedisServer::address).collect(Collectors.toSet()));
        var factory = new LettuceConnectionFactory(
                sentinels,
                LettuceClientConfiguration.builder().clientResources(resources).build());
        LockHandle lock = fleet.client(new RedisLockStore(RedisAddress.of(factory), DEFAULTS))
                .acquire("a");

        tunnel.close();

        assertThat(lossOf(lock)).succeedsWithin(GRACE.plusSeconds(1));
    }
}
