package dev.distlock;

/**
 * Hears of a candidate's terms: {@code elected}, then {@code revoked}, in turn and never at once. Both run on the
 * candidate's own thread, in no lock scope and no transaction, and may block.
 */
public interface LeaderListener {

    /**
     * A term has begun. This may start the leader's work and return, or do it while {@link Leadership#isLeader()}. If
     * it is still running when the term ends, it is interrupted, unless {@code distributed-lock.interrupt-on-loss} is
     * false. If it throws, the term ends and the candidate stands again later.
     *
     * @param fencingToken greater than that of every earlier term of the name
     */
    void elected(Leadership leadership, long fencingToken) throws Exception;

    /**
     * The term is over, and {@code elected} has ended. Stop the leader's work before returning: unless the lease was
     * lost, no successor is elected until then.
     */
    void revoked(Leadership leadership) throws Exception;
}
