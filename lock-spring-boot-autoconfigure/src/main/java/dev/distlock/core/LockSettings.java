package dev.distlock.core;

import java.time.Duration;

/**
 * An engine's defaults.
 *
 * @param longHold how long a lock is held before the log says so, or zero for never
 */
public record LockSettings(
        Duration waitTime, Duration leaseTime, boolean interruptOnLoss, Duration longHold, String applicationName) {}
