package dev.distlock.soak.client;

import dev.distlock.harness.Relay;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.SocketAddressResolver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Puts a relay before every server that a client dials, those that it discovers too. Any thread may use it. */
final class Network extends SocketAddressResolver {

    private final Map<Integer, Relay> relays = new HashMap<>();
    private boolean silent;

    @Override
    public synchronized SocketAddress resolve(RedisURI uri) {
        Relay relay = relays.computeIfAbsent(uri.getPort(), Relay::to);
        if (silent) {
            relay.silence();
        }
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), relay.port());
    }

    synchronized void setSilent(boolean silent) {
        this.silent = silent;
        onAll(silent ? Relay::silence : Relay::heal);
    }

    synchronized void onAll(Consumer<Relay> change) {
        relays.values().forEach(change);
    }
}
