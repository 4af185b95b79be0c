package dev.distlock.leader;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.leader.Candidate.electionOn;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LeaderElection;
import dev.distlock.Leadership;
import dev.distlock.LockUnavailableException;
import dev.distlock.autoconfigure.TestApplication;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import dev.distlock.redis.RedisContract;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class CandidacyTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final RedisServer redis = fleet.own(RedisServer.start());
    final LockEngine engine = fleet.client(redis.port());
    final LockingLeaderElection election = electionOn(engine);
    final Candidate candidate = new Candidate();

    @Test
    void callbacksThatThrowEndTheTermAndTheCandidateStandsAgainEverLater(CapturedOutput log) {
        List<Long> times = new CopyOnWriteArrayList<>();
        candidate
                .onElected(leadership -> {
                    times.add(System.nanoTime());
                    throw new AssertionError("no database");
                })
                .onRevoked(leadership -> {
                    throw new IOException("no disk");
                });
        fleet.own(election.join("a", candidate));

        candidate.awaitCalls("elected", "revoked", "elected", "revoked", "elected", "revoked");

        assertThat(Duration.ofNanos(times.get(2) - times.get(1))).isGreaterThanOrEqualTo(ofMillis(400));
        assertThat(log).contains("failed in elected", "no database", "failed in revoked", "no disk");
    }

    @Test
    void electedCanCloseItsOwnCandidacy(CapturedOutput log) {
        candidate.onElected(leadership -> {
            leadership.close();
            candidate.calls.add("leads " + leadership.isLeader() + ", interrupted " + Thread.interrupted());
        });
        election.join("a", candidate);

        candidate.awaitCalls("elected", "leads false, interrupted false", "revoked");
        await().until(engine::isIdle);
        assertThat(log).doesNotContain("not handed over");
    }

    @Test
    void revokedCanCloseItsOwnCandidacy(CapturedOutput log) {
        Leadership leadership = election.join("a", candidate.onRevoked(Leadership::close));
        candidate.awaitCalls("elected");

        engine.revoke("leader:a");
        candidate.awaitCalls("elected", "revoked");
        election.stop();

        assertThat(leadership.isLeader()).isFalse();
        assertThat(isFree(engine, "leader:a")).isTrue();
        assertThat(log).doesNotContain("not handed over");
    }

    @Test
    void electedThatIgnoresALossLeadsNoMoreAndIsRevokedOnlyOnceItReturns() {
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        Relay relay = fleet.own(Relay.to(redis.port()));
        Leadership stuck = fleet.own(electionOn(fleet.client(relay.port()))
                .join("a", ofSeconds(1), candidate.onElected(leadership -> gate.join())));
        candidate.awaitCalls("elected");
        CompletableFuture<Boolean> bothLed = new CompletableFuture<>();
        fleet.own(election.join("a", new Candidate().onElected(leadership -> bothLed.complete(stuck.isLeader()))));

        relay.silence();

        assertThat(bothLed.join()).isFalse();
        assertThat(candidate.calls).containsExactly("elected");
        relay.heal();
        gate.complete(true);
        candidate.awaitCalls("elected", "revoked");
    }

    @Test
    void electedIsNotInterruptedIfThatIsTurnedOff() {
        LockingLeaderElection gentle = new LockingLeaderElection(engine, false);
        gentle.start();
        candidate.onElected(leadership -> {
            while (leadership.isLeader()) {
                Thread.sleep(10);
            }
            Thread.sleep(100);
            candidate.calls.add("finished");
        });
        try (Leadership leadership = gentle.join("a", candidate)) {
            await().until(leadership::isLeader);
        }

        assertThat(candidate.calls).containsExactly("elected", "finished", "revoked");
    }

    @Test
    void leaderIsRevokedInAnOutageAndElectedAfterIt() {
        Relay relay = fleet.own(Relay.to(redis.port()));
        LeaderElection remote = electionOn(fleet.client(relay.port()));
        Leadership leadership = fleet.own(remote.join("a", ofSeconds(1), candidate));
        candidate.awaitCalls("elected");

        relay.silence();
        candidate.awaitCalls("elected", "revoked");
        assertThatThrownBy(() -> remote.leader("a")).isInstanceOf(LockUnavailableException.class);
        relay.heal();

        await().until(leadership::isLeader);
    }

    @Test
    void candidateThatRedisRefusesSaysWhyAndTriesAgain(CapturedOutput log) {
        redis.commands().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.HSET));
        Leadership leadership = fleet.own(election.join("a", candidate));
        await().untilAsserted(() -> assertThat(log).contains("cannot stand", "LockUnavailableException"));

        redis.commands().aclSetuser("default", AclSetuserArgs.Builder.allCommands());

        await().until(leadership::isLeader);
    }

    @Test
    void leaderTakesNothingOverFromTheThreadThatJoined() {
        ThreadLocal<String> user = new InheritableThreadLocal<>();
        user.set("ann");
        candidate.onElected(leadership -> candidate.calls.add(user.get() + " " + TestApplication.currentLock()));

        engine.execute("leader:a", lock -> {
            fleet.own(election.join("a", ofSeconds(20), candidate));
            await().until(() -> RedisContract.waiters(redis.commands(), "leader:a") == 1);
            return assertThat(candidate.calls).hasSize(0);
        });

        candidate.awaitCalls("elected", "null unlocked");
    }

    @Test
    void joinRefusesWhatCouldNeverWork() {
        assertThatThrownBy(() -> election.join(" ", candidate)).hasMessageContaining("null or blank");
        assertThatThrownBy(() -> election.join("a".repeat(5000), candidate)).hasMessageContaining("4 KB");
        assertThatThrownBy(() -> election.join("a", ofMillis(5), candidate)).hasMessageContaining("from 100ms");
        assertThatThrownBy(() -> election.join("a", null)).hasMessageContaining("needs a listener");
    }
}
