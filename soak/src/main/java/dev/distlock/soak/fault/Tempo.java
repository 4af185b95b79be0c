package dev.distlock.soak.fault;

/**
 * How a topology's faults are spaced. A gap is mostly long enough for locks to be granted again, but some faults land
 * in the last one's grace.
 *
 * @param serversShare how many of the faults strike servers, chosen so that theirs and the clients' end together
 */
public record Tempo(double serversShare, int leastGapMillis, int mostGapMillis) {

    static final Tempo OF_A_PRIMARY = new Tempo(0.42, 1500, 5500);

    /** There is no failover to wait for, and a majority goes on granting through most faults. */
    static final Tempo OF_A_MAJORITY = new Tempo(0.6, 800, 3200);
}
