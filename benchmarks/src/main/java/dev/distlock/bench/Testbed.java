package dev.distlock.bench;

import dev.distlock.harness.RedisServer;
import dev.distlock.harness.Relay;
import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Properties;
import org.HdrHistogram.Histogram;

/** The Redis that all libraries share, and the ways to reach it. */
final class Testbed implements AutoCloseable {

    private static final byte[] PING = "PING\r\n".getBytes(StandardCharsets.US_ASCII);
    private static final int PINGS = 500;

    private final RedisServer redis = RedisServer.start();
    private final Relay relay = Relay.to(redis.port());

    Testbed() {
        relay.delay(Duration.ofMillis(1));
    }

    String url(Network network) {
        return switch (network) {
            case LOOPBACK -> redis.url();
            case ONE_MS -> "redis://127.0.0.1:" + relay.port();
        };
    }

    String version() throws IOException {
        return info("server").getProperty("redis_version");
    }

    double cpuSeconds() throws IOException {
        Properties cpu = info("cpu");
        return Double.parseDouble(cpu.getProperty("used_cpu_sys"))
                + Double.parseDouble(cpu.getProperty("used_cpu_user"));
    }

    /** The median of a PING, on a bare socket so that no client library is in the figure. */
    double roundTripMillis(Network network) throws IOException {
        RedisURI uri = RedisURI.create(url(network));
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
        redis.close();
    }

    private Properties info(String section) throws IOException {
        Properties info = new Properties();
        info.load(new StringReader(redis.commands().info(section)));
        return info;
    }
}
