package dev.distlock.bench.cost;

import dev.distlock.harness.RedisServer;
import java.lang.management.ManagementFactory;

/** The clock, and the CPU that this whole JVM and its Redis have used so far, all in seconds. */
record Usage(double clock, double jvm, double redis) {

    static Usage of(RedisServer server) {
        return new Usage(
                System.nanoTime() / 1e9,
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9,
                server.cpuSeconds());
    }

    static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    double jvmPercentSince(Usage earlier) {
        return 100 * (jvm - earlier.jvm) / (clock - earlier.clock);
    }

    double redisPercentSince(Usage earlier) {
        return 100 * (redis - earlier.redis) / (clock - earlier.clock);
    }
}
