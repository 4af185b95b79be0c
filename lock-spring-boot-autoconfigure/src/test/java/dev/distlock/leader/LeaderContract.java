package dev.distlock.leader;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.leader.Candidate.electionOn;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.Leader;
import dev.distlock.LeaderElection;
import dev.distlock.Leadership;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.core.Contract;
import dev.distlock.core.LockEngine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What leader election does on every store. */
public interface LeaderContract extends Contract {

    @Test
    default void oneCandidateLeadsAndItsSuccessorHasAHigherToken() {
        Candidate first = new Candidate();
        Candidate second = new Candidate();
        Leadership leading = electionOn(client()).join(name(), first);
        first.awaitCalls("elected");
        try (leading;
                Leadership waiting = electionOn(client()).join(name(), second)) {
            awaitWaiters("leader:" + name(), 1);
            assertThat(leading.fencingToken()).hasValue(first.tokens.get(0));
            assertThat(waiting.isLeader()).isFalse();

            leading.close();

            assertThat(first.calls).containsExactly("elected", "revoked");
            assertThat(leading.isLeader()).isFalse();
            second.awaitCalls("elected");
            assertThat(waiting.fencingToken().orElseThrow()).isGreaterThan(first.tokens.get(0));
        }
    }

    @Test
    default void anyoneCanAskWhoLeads() {
        LeaderElection onlooker = electionOn(client());
        assertThat(onlooker.leader(name())).isEmpty();

        try (Leadership leadership = electionOn(client()).join(name(), new Candidate())) {
            await().until(leadership::isLeader);

            Leader leader = onlooker.leader(name()).orElseThrow();
            assertThat(leader.instance())
                    .matches("app-\\d+ \\(pid " + ProcessHandle.current().pid() + " on .*\\)");
            assertThat(leadership.fencingToken()).hasValue(leader.fencingToken());
        }
        await().until(() -> onlooker.leader(name()).isEmpty());
    }

    @Test
    default void closingLeaderKeepsTheLockUntilRevokedHasReturned() {
        LockEngine rival = client();
        List<Boolean> seen = new CopyOnWriteArrayList<>();
        Candidate candidate = new Candidate().onRevoked(leadership -> {
            seen.add(leadership.isLeader());
            seen.add(rival.tryAcquire(LockRequest.of("leader:" + name()).waitTime(Duration.ofMillis(200)))
                    .isPresent());
        });
        try (Leadership leadership = electionOn(client()).join(name(), candidate)) {
            await().until(leadership::isLeader);
        }

        assertThat(seen).containsExactly(false, false);
        rival.acquire("leader:" + name()).close();
    }

    @Test
    default void lossInterruptsElectedAndTheCandidateStandsAgain() {
        List<Boolean> interrupted = new CopyOnWriteArrayList<>();
        Candidate candidate = new Candidate()
                .onElected(leadership -> {
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                })
                .onRevoked(leadership -> interrupted.add(Thread.interrupted()));
        try (Leadership leadership = electionOn(client()).join(name(), ofSeconds(2), candidate)) {
            await().until(leadership::isLeader);

            forget("leader:" + name());

            candidate.awaitCalls("elected", "revoked", "elected");
        }
        assertThat(candidate.tokens).isSorted().doesNotHaveDuplicates();
        assertThat(interrupted).containsOnly(false).hasSameSizeAs(candidate.tokens);
    }

    @Test
    default void electedThatIgnoresACloseLeadsNoMoreButKeepsOthersOut() {
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        Candidate stuck = new Candidate().onElected(leadership -> gate.join());
        Leadership leadership = electionOn(client()).join(name(), stuck);
        stuck.awaitCalls("elected");

        Future<?> closing = fork(Executors.callable(leadership::close));
        await().until(() -> !leadership.isLeader());

        assertThat(isFree(client(), "leader:" + name())).isFalse();
        assertThat(stuck.calls).containsExactly("elected");
        gate.complete(true);
        assertThat(closing).succeedsWithin(ofSeconds(30));
        stuck.awaitCalls("elected", "revoked");
    }

    @Test
    default void candidateThatWithdrawsWhileWaitingHearsNothingAndLeavesTheQueue() {
        Candidate candidate = new Candidate();
        try (LockHandle taken = client().acquire("leader:" + name())) {
            Leadership leadership = electionOn(client()).join(name(), candidate);
            awaitWaiters("leader:" + name(), 1);

            leadership.close();

            awaitWaiters("leader:" + name(), 0);
        }
        assertThat(candidate.calls).isEmpty();
    }
}
