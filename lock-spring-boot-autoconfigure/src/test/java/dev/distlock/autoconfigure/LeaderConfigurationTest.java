package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static dev.distlock.core.Fleet.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.distlock.LeaderElection;
import dev.distlock.Leadership;
import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import dev.distlock.harness.Eventually;
import dev.distlock.leader.Candidate;
import dev.distlock.redis.RedisContract;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.GenericApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class LeaderConfigurationTest {

    private final ApplicationContextRunner runner = TestApplication.runner();
    private final Candidate candidate = new Candidate();

    @Test
    void theElectionBacksOffForTheUsersOwn() {
        runner.run(context ->
                assertThat(context).getBeanNames(LeaderElection.class).containsExactly("distlockLeaderElection"));
        runner.withBean("own", LeaderElection.class, () -> mock(LeaderElection.class))
                .run(context ->
                        assertThat(context).getBeanNames(LeaderElection.class).containsExactly("own"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "local"})
    void beanThatJoinsAsItIsMadeIsElectedAndIsRevokedBeforeItStops(String backend) {
        runner.withPropertyValues("distributed-lock.backend=" + backend)
                .withBean(Candidate.class, () -> candidate)
                .withBean(Billing.class)
                .run(context -> candidate.awaitCalls("elected"));

        assertThat(candidate.calls).containsExactly("elected", "revoked", "stopped");
        assertThat(isTaken("leader:billing")).isFalse();
    }

    @Test
    void applicationThatFailsToStartNeverLeads() {
        runner.withBean(Candidate.class, () -> candidate)
                .withBean(Doomed.class)
                .run(context -> assertThat(context).hasFailed());

        assertThat(candidate.calls).isEmpty();
    }

    @Test
    void waitingCandidateDoesNotHoldUpAShutdown(CapturedOutput log) {
        runner.run(other -> {
            try (LockHandle taken = TestApplication.occupy(other, "leader:waited")) {
                runner.run(context -> {
                    context.getBean(LeaderElection.class).join("waited", candidate);
                    await().until(() -> RedisContract.waiters(REDIS.commands(), "leader:waited") == 1);
                });

                assertThat(RedisContract.waiters(REDIS.commands(), "leader:waited"))
                        .isZero();
            }
        });

        assertThat(candidate.calls).isEmpty();
        assertThat(log).doesNotContain("not handed over", "cannot stand");
    }

    @Test
    void stoppingHandsOverAndStartingStandsAgain() {
        runner.run(context -> {
            context.getBean(LeaderElection.class).join("paused", candidate);
            candidate.awaitCalls("elected");

            context.stop();
            assertThat(candidate.calls).containsExactly("elected", "revoked");
            assertThat(isTaken("leader:paused")).isFalse();

            context.start();
            candidate.awaitCalls("elected", "revoked", "elected");
        });
    }

    @Test
    void closingAChildContextLeavesTheLeaderAlone() {
        runner.run(context -> {
            Leadership leadership = context.getBean(LeaderElection.class).join("parent", candidate);
            candidate.awaitCalls("elected");

            try (GenericApplicationContext child = new GenericApplicationContext(context)) {
                child.refresh();
            }

            assertThat(leadership.isLeader()).isTrue();
        });
    }

    static class Billing implements SmartLifecycle {
        private final Candidate candidate;

        Billing(LeaderElection election, Candidate candidate) {
            this.candidate = candidate;
            election.join("billing", candidate);
        }

        @Override
        public void start() {}

        @Override
        public void stop() {
            candidate.calls.add("stopped");
        }

        @Override
        public boolean isRunning() {
            return !candidate.calls.contains("stopped");
        }
    }

    static class Doomed {
        Doomed(LeaderElection election, Candidate candidate, LockTemplate locks) {
            election.join("doomed", candidate);
            // Time enough for a candidate that stood at once to be elected.
            Eventually.within(Duration.ofMillis(500), () -> locks.execute("warm", lock -> isTaken("leader:doomed")));
            throw new IllegalStateException("misconfigured");
        }
    }
}
