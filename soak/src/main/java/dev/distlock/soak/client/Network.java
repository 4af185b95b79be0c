package dev.distlock.soak.client;

import dev.distlock.harness.Relay;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.SocketAddressResolver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** Puts a relay before every server that a client dials, those that it discovers too. Any thread may use it. */
final class Network extends SocketAddressResolver {

    private final Map<Integer, Relay> relays = new LinkedHashMap<>();
    private boolean silent;

    @Override
    public synchronized SocketAddress resolve(RedisURI uri) {
        Relay relay = relays.computeIfAbsent(uri.getPort(), Relay::to);
        if (silent) {
            relay.silence();
        }
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), relay.port());
    }

    /** The URL of the relay before this server. */
    String detour(String url) {
        InetSocketAddress relay = (InetSocketAddress) resolve(RedisURI.create(url));
        return "redis://" + relay.getAddress().getHostAddress() + ":" + relay.getPort();
    }

    /** Silences just under or just over half of the servers. */
    synchronized void silenceSome(boolean majority, Random random) {
        List<Relay> shuffled = new ArrayList<>(relays.values());
        Collections.shuffle(shuffled, random);
        shuffled.subList(0, shuffled.size() / 2 + (majority ? 1 : 0)).forEach(Relay::silence);
    }

    synchronized void setSilent(boolean silent) {
        this.silent = silent;
        onAll(silent ? Relay::silence : Relay::heal);
    }

    synchronized void onAll(Consumer<Relay> change) {
        relays.values().forEach(change);
    }
}
