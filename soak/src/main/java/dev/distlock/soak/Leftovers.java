package dev.distlock.soak;

import dev.distlock.harness.Eventually;
import dev.distlock.harness.RedisDeployment;
import dev.distlock.soak.client.Fleet;
import dev.distlock.soak.client.Order;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Looks for what promise 6 rules out, in the servers and in the clients. One thread at a time may use it. */
final class Leftovers {

    private static final long NO_TTL = -1;
    private static final Duration SLACK = Duration.ofSeconds(5);

    private final RedisDeployment redis;
    private final List<String> found = new ArrayList<>();

    Leftovers(RedisDeployment redis) {
        this.redis = redis;
    }

    List<String> found() {
        return found;
    }

    /** Also while locks are in use, since the next holder or the next restart would remove the evidence. */
    void findKeysWithoutTtl() {
        onServers(server -> lockKeys(server).filter(key -> server.pttl(key) == NO_TTL))
                .forEach(key -> found.add("the key " + key + " had no TTL"));
    }

    /** Once work has stopped. Keys must go while the clients live, which shows that nothing renews them. */
    void findAtTheEnd(Fleet fleet, Duration longestLease) {
        findKeysWithoutTtl();
        fleet.orderAll(Order.AWAIT_IDLE).forEach(client -> found.add(client + " kept a map entry or a timer"));
        expectNone(longestLease.plus(SLACK), Leftovers::lockKeys, "the key %s outlived every lease");
        fleet.orderAll(Order.SHUT_DOWN);
        expectNone(SLACK, server -> server.pubsubChannels("distlock:*").stream(), "the channel %s outlived its client");
    }

    private void expectNone(Duration limit, Search search, String finding) {
        if (!Eventually.within(limit, () -> onServers(search).isEmpty())) {
            onServers(search).forEach(thing -> found.add(finding.formatted(thing)));
        }
    }

    private List<String> onServers(Search search) {
        return redis.servers().stream()
                // A replica of a cluster answers for no key, and has only what its primary has.
                .filter(server -> server.info("role").equals("master"))
                .flatMap(server -> search.in(server.commands()))
                .toList();
    }

    /** Token counters and ledgers are kept on purpose, and their number does not grow with that of the names. */
    private static Stream<String> lockKeys(RedisCommands<String, String> server) {
        return server.keys("*").stream().filter(key -> !key.matches(".*~distlock:(tokens|ledger).*"));
    }

    private interface Search {
        Stream<String> in(RedisCommands<String, String> server);
    }
}
