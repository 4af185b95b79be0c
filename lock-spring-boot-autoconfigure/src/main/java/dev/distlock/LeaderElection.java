package dev.distlock;

import java.time.Duration;
import java.util.Optional;

/**
 * Makes at most one of the candidates for a name its leader, across every application that shares the Redis. The leader
 * is the holder of the lock {@code leader:<name>}.
 */
public interface LeaderElection {

    /**
     * Stands for the name until the result is closed, and again after each loss or outage. It returns at once. A
     * candidate that joins while the application is starting stands once that has started.
     *
     * @throws IllegalArgumentException if the name is blank or too long for a lock
     */
    Leadership join(String name, LeaderListener listener);

    /**
     * As {@link #join(String, LeaderListener)}, with a lease other than {@code distributed-lock.lease-time}.
     *
     * @param leaseTime how long the name goes unled after its leader has died: at least 100 ms
     */
    Leadership join(String name, Duration leaseTime, LeaderListener listener);

    /**
     * Asks Redis who leads now. The caller need not be a candidate. A dead leader is named until its lease is over.
     *
     * @throws LockUnavailableException if Redis does not answer
     */
    Optional<Leader> leader(String name);
}
