package dev.distlock.ratelimit;

import static dev.distlock.core.RateContract.fullestWindow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.RateLimit;
import dev.distlock.core.Fleet;
import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RatePressureTest {

    private static final Duration LENGTH = Duration.ofSeconds(10);

    /** The callers share Redis's clock, but time their waits on the monotonic one. */
    private static final Duration DRIFT = Duration.ofMillis(2);

    @RegisterExtension
    final Fleet fleet = new Fleet();

    /** An allowed call: its turn, between two readings of the caller's own clock. */
    record Call(Instant asked, Instant turn, Instant returned) {}

    @Test
    void fourJvmsFillEveryWindowAndOverfillNone() {
        RedisServer redis = fleet.own(RedisServer.start());
        List<ChildJvm> jvms = Stream.generate(() -> fleet.own(ChildJvm.start(RateProcess.class, "" + redis.port())))
                .limit(4)
                .toList();
        jvms.forEach(jvm -> jvm.awaitLine("ready"));

        Instant end = Instant.now().plus(LENGTH);
        jvms.forEach(jvm -> jvm.send(end.toString()));
        long refused = jvms.stream()
                .mapToLong(jvm -> Long.parseLong(jvm.awaitLine("refused ").substring("refused ".length())))
                .sum();

        System.out.printf("Four JVMs were refused %d times%n", refused);
        assertThat(refused).isPositive();
        assertKeptAndUsed(RateProcess.TRIED, jvms);
        assertKeptAndUsed(RateProcess.AWAITED, jvms);
    }

    private static void assertKeptAndUsed(RateLimit limit, List<ChildJvm> jvms) {
        List<Call> calls = jvms.stream()
                .flatMap(jvm -> jvm.output().lines())
                .map(line -> line.split(" ", -1))
                .filter(words -> words[0].equals(limit.name()))
                .map(words -> new Call(Instant.parse(words[1]), Instant.parse(words[2]), Instant.parse(words[3])))
                .toList();
        List<Instant> turns = calls.stream().map(Call::turn).toList();
        Instant end = Collections.min(turns).plus(LENGTH);
        long used = turns.stream().filter(end::isAfter).count();
        long allowance = limit.limit() * LENGTH.dividedBy(limit.period());
        int fullest = fullestWindow(turns, limit.period());
        Duration latest = Collections.max(calls.stream()
                .map(call -> Duration.between(call.turn(), call.returned()))
                .toList());
        System.out.printf(
                "Limit '%s': fullest window %d of %d, %d of %d used, a caller at most %d ms after its turn%n",
                limit.name(), fullest, limit.limit(), used, allowance, latest.toMillis());

        assertThat(fullest).isLessThanOrEqualTo(limit.limit());
        assertThat(used).isGreaterThanOrEqualTo(allowance * 95 / 100);
        assertThat(calls)
                .allSatisfy(call -> assertThat(call.turn())
                        .isBetween(call.asked().minus(DRIFT), call.returned().plus(DRIFT)));
    }
}
