package dev.distlock.outside;

import java.io.IOException;
import java.util.List;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.system.JavaVersion;

/** Locks between two instances of itself, and exits with 1 at the first thing that is wrong. */
@SpringBootApplication(proxyBeanMethods = false)
public final class OutsideApplication {

    private OutsideApplication() {}

    /** Each argument is one Redis to try: a label and then its properties, a line for each. */
    public static void main(String[] args) {
        try {
            for (String redis : args) {
                List<String> lines = redis.lines().toList();
                check(lines.get(0), lines.subList(1, lines.size()));
            }
        } catch (Throwable failure) {
            failure.printStackTrace();
            // Threads that a failed check left waiting would keep the JVM alive.
            System.exit(1);
        }
    }

    private static void check(String redis, List<String> properties) throws IOException, InterruptedException {
        try (Instance eager = Instance.start(properties, false);
                Instance lazy = Instance.start(properties, true)) {
            new Exclusion(eager, lazy).check();
            new Exclusion(lazy, eager).check();
            new Repeats(eager, lazy).check();
            report(redis, new Crowd(eager, lazy).onPlatformThreads());
            if (JavaVersion.getJavaVersion().isEqualOrNewerThan(JavaVersion.TWENTY_ONE)) {
                report(redis, new Crowd(eager, lazy).onVirtualThreads());
            }
        }
    }

    private static void report(String redis, String result) {
        System.out.printf(
                "Boot %s, Java %d, %s: %s%n",
                SpringBootVersion.getVersion(), Runtime.version().feature(), redis, result);
    }
}
