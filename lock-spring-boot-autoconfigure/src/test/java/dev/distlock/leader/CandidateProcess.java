package dev.distlock.leader;

import dev.distlock.Leadership;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import java.time.Duration;
import java.util.OptionalLong;

/** A candidate in a JVM of its own, which prints its callbacks and each moment at which it finds that it leads. */
public final class CandidateProcess {

    private CandidateProcess() {}

    public static void main(String[] args) throws InterruptedException {
        LockEngine engine = Fleet.engine(Fleet.store(Integer.parseInt(args[0]), Fleet.NO_GRACE), args[1]);
        Candidate candidate = new Candidate()
                .onElected(leadership -> {
                    System.out.println("call elected");
                    report(leadership);
                })
                .onRevoked(leadership -> System.out.println("call revoked"));
        Leadership leadership = Candidate.electionOn(engine).join("a", Duration.ofMillis(300), candidate);
        while (true) {
            report(leadership);
            Thread.sleep(2);
        }
    }

    /** The process may be paused anywhere, so it knows only that it led at some time between two readings. */
    private static void report(Leadership leadership) {
        long from = System.nanoTime();
        OptionalLong token = leadership.fencingToken();
        long to = System.nanoTime();
        token.ifPresent(led -> System.out.println("led " + led + " " + from + " " + to + " ."));
    }
}
