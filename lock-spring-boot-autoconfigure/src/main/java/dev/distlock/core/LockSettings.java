package dev.distlock.core;

import java.time.Duration;

/** What applies to every lock whose request does not say otherwise. */
public record LockSettings(Duration waitTime, Duration leaseTime, boolean interruptOnLoss, String applicationName) {}
