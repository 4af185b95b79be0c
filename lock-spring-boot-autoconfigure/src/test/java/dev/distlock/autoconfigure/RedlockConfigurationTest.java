package dev.distlock.autoconfigure;

import static dev.distlock.core.Fleet.once;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.DistributedLock;
import dev.distlock.IdempotencyTemplate;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.RateLimit;
import dev.distlock.RateLimiter;
import dev.distlock.core.Fleet;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class RedlockConfigurationTest {

    private static final String SECRET = "s3cret-word";

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final List<RedisServer> servers = Stream.generate(() -> fleet.own(RedisServer.start("--requirepass", SECRET)))
            .limit(3)
            .toList();
    final List<String> nodes =
            servers.stream().map(server -> url("127.0.0.1", server.port())).toList();

    @Test
    void annotatedMethodLocksOnTheNodesWithNoChangeToItsCode() {
        runner(nodes)
                .withBean(Plain.class)
                .run(context -> context.getBean(Plain.class)
                        .run(() -> assertThat(servers)
                                .filteredOn(server -> server.commands().exists("lock:a") == 1)
                                .hasSizeGreaterThan(1)));
    }

    @Test
    void limitsAndIdempotentCallsLiveOnTheNodeThatTheLogNamesInWhateverOrderTheyAreListed(CapturedOutput log) {
        RedisServer home = Collections.min(servers, Comparator.comparing(RedisServer::address));
        for (List<String> order : List.of(nodes, List.of(nodes.get(2), nodes.get(0), nodes.get(1)))) {
            runner(order).run(context -> {
                context.getBean(RateLimiter.class).acquire(RateLimit.of("a", 2, Duration.ofHours(1)));
                context.getBean(IdempotencyTemplate.class).execute("a", String.class, () -> "done");
            });
        }
        assertThat(servers).filteredOn(server -> server.commands().dbsize() > 0).containsExactly(home);
        assertThat(log).contains("live on " + home.address() + " alone").doesNotContain(SECRET);
    }

    @Test
    void fewerThanThreeNodesFailAtStartUp() {
        runner(nodes.subList(0, 2))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("has 2 servers"));
    }

    @Test
    void sameServerUnderAnySpellingFailsAtStartUpWithoutItsPassword(CapturedOutput log) {
        int port = servers.get(0).port();
        Relay alias = fleet.own(Relay.to(port));
        for (String twin : List.of(
                url("LOCALHOST", port).replace("redis:", "REDIS:"),
                nodes.get(0) + "/2",
                url("127.0.0.1", alias.port()) + "/1")) {
            runner(List.of(nodes.get(0), nodes.get(1), twin))
                    .run(context -> assertThat(Throwables.getStackTrace(context.getStartupFailure()))
                            .contains("Entries 1 and 3")
                            .doesNotContain(SECRET));
        }
        assertThat(log).doesNotContain(SECRET);
    }

    @Test
    void serverThatTurnsOutToBeATwinAfterStartUpHasOneVote() {
        Relay alias = fleet.own(Relay.to(servers.get(0).port()));
        alias.silence();
        runner(List.of(nodes.get(0), url("127.0.0.1", alias.port()) + "/1", nodes.get(1)))
                .run(context -> {
                    servers.get(1).kill();
                    alias.heal();

                    assertThatThrownBy(() -> context.getBean(LockTemplate.class)
                                    .acquire(LockRequest.of("a").waitTime(ofSeconds(3))))
                            .isInstanceOf(LockUnavailableException.class);
                });
    }

    @Test
    void nodeThatIsNoUrlIsNamedByItsPlace(CapturedOutput log) {
        runner(List.of(nodes.get(0), "redis://:" + SECRET + " @host", nodes.get(1)))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("Entry 2 of"));
        assertThat(log).doesNotContain(SECRET);
    }

    @Test
    void kindsThatAMajorityCannotKeepAreRefusedWithTheReason() {
        runner(nodes)
                .withBean(Unsupported.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("#permits", "no semaphore", "#fair", "no fair lock"));
        runner(nodes)
                .run(context -> assertThatThrownBy(() -> context.getBean(LockTemplate.class)
                                .acquire(once("a").permits(2)))
                        .hasMessageContaining("no semaphore"));
    }

    private static String url(String host, int port) {
        return "redis://:" + SECRET + "@" + host + ":" + port;
    }

    private static ApplicationContextRunner runner(List<String> nodes) {
        return TestApplication.withoutConnectionFactory()
                .withPropertyValues(
                        "distributed-lock.backend=Redlock",
                        "distributed-lock.redlock.nodes=" + String.join(", ", nodes));
    }

    static class Plain {
        @DistributedLock(name = "a")
        public void run(Runnable work) {
            work.run();
        }
    }

    static class Unsupported {
        @DistributedLock(permits = 2)
        public void permits() {}

        @DistributedLock(fair = true)
        public void fair() {}
    }
}
