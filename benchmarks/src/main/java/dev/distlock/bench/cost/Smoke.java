package dev.distlock.bench.cost;

import dev.distlock.LockTemplate;
import dev.distlock.bench.client.DistlockClient;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The option that cuts a measurement short, and so withholds its verdict. */
final class Smoke {

    @Option(names = "--smoke", description = "Only check that it runs. The figures mean nothing.")
    boolean on;

    /** Starts an application, which in a smoke run does not wait for a new server to become trusted. */
    LockTemplate connect(RedisServer redis, Duration lease) {
        return DistlockClient.application(
                        "spring.data.redis.url=" + redis.url(),
                        "distributed-lock.lease-time=" + lease,
                        "logging.level.dev.distlock=error",
                        "distributed-lock.restart-grace=" + (on ? "0s" : "3s"))
                // The locks end with their server. Releasing each would only add to the wait.
                .registerShutdownHook(false)
                .run()
                .getBean(LockTemplate.class);
    }

    String verdict(double figure, double limit) {
        return on
                ? "a smoke run, which means nothing."
                : String.format(
                        Locale.ROOT, "the target of under %,.0f is %s.", limit, figure < limit ? "met" : "missed");
    }
}
