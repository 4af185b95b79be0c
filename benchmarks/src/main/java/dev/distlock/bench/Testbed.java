package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import dev.distlock.harness.Relay;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The servers that all libraries share, and the ways to reach them. */
final class Testbed implements AutoCloseable {

    private static final byte[] PING = "PING\r\n".getBytes(StandardCharsets.US_ASCII);
    private static final int PINGS = 500;

    private final Map<Deployment, Servers> running = new EnumMap<>(Deployment.class);
    private final Relay relay;

    /** Starts what the trials need, and always the standalone server, on which the networks are measured. */
    Testbed(List<Trial> trials) {
        relay = Relay.to(servers(Deployment.STANDALONE).first().port());
        relay.delay(Duration.ofMillis(1));
        trials.forEach(trial -> servers(trial.deployment()));
    }

    Servers servers(Deployment deployment) {
        return running.computeIfAbsent(deployment, Servers::start);
    }

    /** The relay leads to the standalone server only. */
    List<String> addresses(Deployment deployment, Network network) {
        return switch (network) {
            case LOOPBACK -> servers(deployment).addresses();
            case ONE_MS -> List.of("127.0.0.1:" + relay.port());
        };
    }

    String version() {
        return servers(Deployment.STANDALONE).first().info("redis_version");
    }

    /** The median of a PING, on a bare socket so that no client library is in the figure. */
    double roundTripMillis(Network network) throws IOException {
        RedisURI uri = RedisURI.create(
                "redis://" + addresses(Deployment.STANDALONE, network).get(0));
        Histogram nanos = new Histogram(3);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), uri.getPort())) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(10_000);
            for (int i = 0; i < PINGS; i++) {
                long sent = System.nanoTime();
                socket.getOutputStream().write(PING);
                socket.getInputStream().readNBytes("+PONG\r\n".length());
                nanos.recordValue(System.nanoTime() - sent);
            }
        }
        return nanos.getValueAtPercentile(50) / 1e6;
    }

    @Override
    public void close() {
        relay.close();
        running.values().forEach(Servers::close);
    }
}
