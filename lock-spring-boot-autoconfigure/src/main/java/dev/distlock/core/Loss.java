package dev.distlock.core;

import dev.distlock.LockLostException;

/** Why a holder lost its lock. */
enum Loss {
    EXPIRED("its lease ran out before Redis confirmed a renewal. Check the network and this JVM's pauses, or raise "
            + "leaseTime."),
    OUT_OF_TOUCH("Redis was out of reach for so long that a restarted or promoted server could grant it again. Check "
            + "the network and this JVM's pauses, or raise distributed-lock.restart-grace."),
    GONE("Redis no longer has it. Check that nothing deletes, flushes or evicts lock keys."),
    FORCED("an operator released it by force."),
    MAX_HOLD("its maxHoldTime is over. Raise it, or shorten the work."),
    THREAD_DIED("the thread that locked it ended without unlocking it. Unlock in a finally block."),
    SHUT_DOWN("the application shut down while it was held. It runs out with its lease.");

    private final String reason;

    Loss(String reason) {
        this.reason = reason;
    }

    LockLostException of(String name) {
        return new LockLostException(name, "was lost: " + reason);
    }
}
