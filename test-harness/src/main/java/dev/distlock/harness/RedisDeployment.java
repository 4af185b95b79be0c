package dev.distlock.harness;

import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Real servers that make up one Redis for an application. */
public interface RedisDeployment extends AutoCloseable {

    /** What an application sets to use it, each as {@code <property>=<value>}. */
    List<String> properties();

    /** The servers that hold data. */
    List<RedisServer> servers();

    /** The primary that has the key now. */
    RedisServer primaryOf(String key);

    default RedisServer replicaOf(RedisServer primary) {
        return servers().stream()
                .filter(server -> server.isUp() && server.info("master_port").equals("" + primary.port()))
                .findFirst()
                .orElseThrow();
    }

    /** Kills the server if it is alive, and brings it back empty in the role that the deployment has for it now. */
    default void restart(RedisServer server) {
        server.restart();
    }

    /** Returns once it is whole: every replica follows its primary, and a failover could begin. */
    void awaitHealthy();

    @Override
    void close();

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .ignoreExceptions()
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(60));
    }
}
