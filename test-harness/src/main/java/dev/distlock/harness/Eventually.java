package dev.distlock.harness;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for a condition whose failure is a finding to report, and no reason to stop. */
public final class Eventually {

    private Eventually() {}

    public static boolean within(Duration limit, Callable<Boolean> condition) {
        try {
            RedisDeployment.await().atMost(limit).until(condition);
            return true;
        } catch (ConditionTimeoutException never) {
            return false;
        }
    }
}
