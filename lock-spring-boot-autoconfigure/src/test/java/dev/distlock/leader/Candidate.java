package dev.distlock.leader;

import static dev.distlock.core.Fleet.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LeaderListener;
import dev.distlock.Leadership;
import dev.distlock.core.LockEngine;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A listener that notes its callbacks as they begin, and then does what the test has given it to do. */
public final class Candidate implements LeaderListener {

    public interface Step {
        void run(Leadership leadership) throws Exception;
    }

    public final List<String> calls = new CopyOnWriteArrayList<>();
    final List<Long> tokens = new CopyOnWriteArrayList<>();

    private Step onElected = leadership -> {};
    private Step onRevoked = leadership -> {};

    public Candidate onElected(Step step) {
        onElected = step;
        return this;
    }

    public Candidate onRevoked(Step step) {
        onRevoked = step;
        return this;
    }

    @Override
    public void elected(Leadership leadership, long fencingToken) throws Exception {
        tokens.add(fencingToken);
        calls.add("elected");
        onElected.run(leadership);
    }

    @Override
    public void revoked(Leadership leadership) throws Exception {
        calls.add("revoked");
        onRevoked.run(leadership);
    }

    /** Waits until the calls so far begin with these. */
    public void awaitCalls(String... expected) {
        await().untilAsserted(() -> assertThat(List.copyOf(calls)).startsWith(expected));
    }

    static LockingLeaderElection electionOn(LockEngine engine) {
        LockingLeaderElection election = new LockingLeaderElection(engine, true);
        election.start();
        return election;
    }
}
