package dev.distlock.leader;

import dev.distlock.Leader;
import dev.distlock.LeaderElection;
import dev.distlock.LeaderListener;
import dev.distlock.Leadership;
import dev.distlock.LockRequest;
import dev.distlock.core.LockEngine;
import dev.distlock.core.Replies;
import dev.distlock.core.Who;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.util.Assert;

/**
 * The elections of one application, whose candidates stand between {@link #start()} and {@link #stop()}. Thread-safe.
 */
public final class LockingLeaderElection implements LeaderElection {

    private final LockEngine engine;
    private final boolean interrupts;

    /** Guarded by this, as is {@link #running}. A closed one stays until its last callback has returned. */
    private final Set<Candidacy> candidacies = new HashSet<>();

    private boolean running;

    /** @param interrupts whether an {@code elected} that outlasts its term is interrupted */
    public LockingLeaderElection(LockEngine engine, boolean interrupts) {
        this.engine = engine;
        this.interrupts = interrupts;
    }

    @Override
    public Leadership join(String name, LeaderListener listener) {
        return join(name, request(name), listener);
    }

    @Override
    public Leadership join(String name, Duration leaseTime, LeaderListener listener) {
        return join(name, request(name).leaseTime(leaseTime), listener);
    }

    private synchronized Leadership join(String name, LockRequest request, LeaderListener listener) {
        Assert.notNull(listener, "A candidate needs a listener. To see who leads without standing, call leader(name).");
        Candidacy candidacy = new Candidacy(name, engine, request, listener, interrupts, this::forget);
        candidacies.add(candidacy);
        if (running) {
            candidacy.stand();
        }
        return candidacy;
    }

    @Override
    public Optional<Leader> leader(String name) {
        String lock = request(name).getNames().get(0);
        return Replies.await(engine.inspect(lock), lock).holders().stream()
                .findFirst()
                .map(holder -> new Leader(Who.parse(holder.who()).instance(), holder.token()));
    }

    public synchronized void start() {
        running = true;
        candidacies.forEach(Candidacy::stand);
    }

    /** Withdraws every candidate until the next start, and waits for the leaders among them to hand over. */
    public void stop() {
        List<Candidacy> all;
        synchronized (this) {
            running = false;
            all = List.copyOf(candidacies);
            all.forEach(Candidacy::withdraw);
        }
        long since = System.nanoTime();
        all.forEach(candidacy -> candidacy.awaitWithdrawal(since));
    }

    public synchronized boolean isRunning() {
        return running;
    }

    private synchronized void forget(Candidacy candidacy) {
        candidacies.remove(candidacy);
    }

    private static LockRequest request(String name) {
        Assert.hasText(name, "An election's name cannot be null or blank. Give the text that identifies what is led.");
        // A stated maximum keeps a long term out of the log.
        return LockRequest.of("leader:" + name)
                .waitTime(ChronoUnit.FOREVER.getDuration())
                .maxHoldTime(Duration.ofDays(3650))
                .tag("leader");
    }
}
