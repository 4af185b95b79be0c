package dev.distlock.leader;

import static dev.distlock.core.Fleet.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.Leader;
import dev.distlock.LeaderElection;
import dev.distlock.LockUnavailableException;
import dev.distlock.core.Fleet;
import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compares times across JVMs, which on one machine all read the same monotonic clock. */
class LeaderFaultsTest {

    private record Instance(String name, ChildJvm jvm, Relay relay) {}

    /** The instance surely led from {@code first} or before, and until {@code last} or after. */
    private record Term(String instance, long first, long last) {
        Term and(Term other) {
            assertThat(other.instance).as("the owner of a token").isEqualTo(instance);
            return new Term(instance, Math.min(first, other.first), Math.max(last, other.last));
        }
    }

    private static final int FAULTS = 50;
    private static final Pattern LED = Pattern.compile("led (\\d+) (-?\\d+) (-?\\d+) \\.");

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer redis = fleet.own(RedisServer.start());
    final LeaderElection onlooker = Candidate.electionOn(fleet.client(redis.port()));
    final List<Instance> instances = new ArrayList<>();

    @Test
    @Timeout(300)
    void fiftyKillsPausesAndCutsNeverMakeTwoLeaders() {
        Stream.generate(this::start).limit(3).forEach(instances::add);
        Instance leader = awaitLeaderOtherThan(null);
        for (int fault = 1; fault <= FAULTS; fault++) {
            Instance victim = leader;
            // Kills are the fewest, because each costs the start of a JVM.
            if (fault % 10 == 5) {
                victim.jvm().kill();
                instances.add(start());
                leader = awaitLeaderOtherThan(victim);
            } else if (fault % 2 == 0) {
                victim.jvm().pause();
                leader = awaitLeaderOtherThan(victim);
                victim.jvm().resume();
            } else {
                victim.relay().silence();
                leader = awaitLeaderOtherThan(victim);
                victim.relay().cut();
                victim.relay().heal();
            }
        }
        instances.forEach(instance -> instance.jvm().kill());

        NavigableMap<Long, Term> byToken = terms();
        assertThat(byToken).hasSizeGreaterThan(FAULTS);
        long ledUntil = Long.MIN_VALUE;
        for (var term : byToken.entrySet()) {
            assertThat(term.getValue().first())
                    .as("the start of %s, against the end of all terms with lower tokens", term)
                    .isGreaterThan(ledUntil);
            ledUntil = Math.max(ledUntil, term.getValue().last());
        }
        assertThat(instances)
                .allSatisfy(instance ->
                        assertThat(callsOf(instance)).matches("(call elected,call revoked,)*(call elected,)?"));
    }

    private Instance start() {
        String name = "instance-" + instances.size();
        Relay relay = fleet.own(Relay.to(redis.port()));
        return new Instance(name, fleet.own(ChildJvm.start(CandidateProcess.class, "" + relay.port(), name)), relay);
    }

    /** Waits for one that both Redis and the instance itself take for the leader. */
    private Instance awaitLeaderOtherThan(Instance former) {
        return await().atMost(Duration.ofSeconds(90))
                .ignoreException(LockUnavailableException.class)
                .until(
                        () -> onlooker.leader("a").flatMap(this::believing).filter(found -> !found.equals(former)),
                        Optional::isPresent)
                .orElseThrow();
    }

    private Optional<Instance> believing(Leader leader) {
        return instances.stream()
                .filter(instance -> leader.instance().startsWith(instance.name() + " "))
                .filter(instance -> instance.jvm().output().contains("led " + leader.fencingToken() + " "))
                .findAny();
    }

    private NavigableMap<Long, Term> terms() {
        NavigableMap<Long, Term> terms = new TreeMap<>();
        for (Instance instance : instances) {
            LED.matcher(instance.jvm().output())
                    .results()
                    .forEach(led -> terms.merge(
                            Long.parseLong(led.group(1)),
                            new Term(instance.name(), Long.parseLong(led.group(3)), Long.parseLong(led.group(2))),
                            Term::and));
        }
        return terms;
    }

    private static String callsOf(Instance instance) {
        return instance.jvm()
                .output()
                .lines()
                .filter(line -> line.startsWith("call "))
                .map(line -> line + ",")
                .collect(Collectors.joining());
    }
}
