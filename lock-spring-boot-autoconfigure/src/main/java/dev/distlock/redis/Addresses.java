package dev.distlock.redis;

import java.util.List;
import java.util.Set;

/** One address, whatever is behind it, or a fixed list that is tried in turn until one is the primary. */
final class Addresses implements Topology {

    private final List<Server> servers;
    private int current;

    Addresses(List<Server> servers) {
        this.servers = servers;
    }

    @Override
    public Server primaryOf(int slot) {
        return servers.get(current);
    }

    @Override
    public Set<Server> primaries() {
        return Set.of(servers.get(current));
    }

    @Override
    public void onUnusable(Server server) {
        if (server.equals(servers.get(current))) {
            current = (current + 1) % servers.size();
        }
    }
}
