package dev.distlock.redis;

import io.lettuce.core.RedisURI;
import java.util.Objects;

/** One server's place on the network, which is safe to log. A Unix socket has its path as the host, and port 0. */
record Server(String host, int port) {

    static Server of(RedisURI uri) {
        return uri.getSocket() != null
                ? new Server(uri.getSocket(), 0)
                : new Server(Objects.requireNonNull(uri.getHost()), uri.getPort());
    }

    /** As a cluster's redirect writes it, with no brackets around an IPv6 address. */
    static Server parse(String hostAndPort) {
        int colon = hostAndPort.lastIndexOf(':');
        return new Server(hostAndPort.substring(0, colon), Integer.parseInt(hostAndPort.substring(colon + 1)));
    }

    @Override
    public String toString() {
        return port == 0 ? host : host + ":" + port;
    }
}
