package dev.distlock.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Finds loopback ports below the ephemeral range, which no outgoing connection can take while a server restarts. */
public final class FreePort {

    private static final int LOWEST = 10_000;
    /** Leaves room for a cluster bus, which listens 10,000 higher. */
    private static final int HIGHEST = 22_000;

    private FreePort() {}

    public static int find() {
        return ThreadLocalRandom.current()
                .ints(100, LOWEST, HIGHEST)
                .filter(FreePort::isFree)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Found no free port on loopback"));
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
