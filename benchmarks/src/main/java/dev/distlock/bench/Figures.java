package dev.distlock.bench;

/** What one run measured. */
record Figures(double cyclesPerSecond, double p99WaitMillis, double longestWaitMillis, double redisMicrosPerCycle) {}
