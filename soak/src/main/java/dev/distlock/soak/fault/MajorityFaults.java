package dev.distlock.soak.fault;

import dev.distlock.harness.RedisServer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What can happen to several of Redlock's five servers at once: to a minority, or to just more than that. */
record MajorityFaults(List<RedisServer> servers) {

    List<Fault> all() {
        return Stream.of(1, 2, 3)
                .flatMap(count -> Stream.of(
                        on(count, "killed", MajorityFaults::kill),
                        on(count, "restarted empty", (struck, dice) -> struck.forEach(RedisServer::restart)),
                        on(count, "paused", MajorityFaults::pause)))
                .toList();
    }

    private Fault on(int count, String what, BiConsumer<List<RedisServer>, Dice> strike) {
        return new Fault(
                count + " of " + servers.size() + " servers " + what,
                dice -> strike.accept(dice.some(count, servers), dice));
    }

    private static void kill(List<RedisServer> struck, Dice dice) {
        struck.forEach(RedisServer::kill);
        last(dice);
        struck.forEach(RedisServer::restart);
    }

    private static void pause(List<RedisServer> struck, Dice dice) {
        struck.forEach(RedisServer::pause);
        last(dice);
        struck.forEach(RedisServer::resume);
    }

    /** For less or more than a short lease and the restart grace. */
    private static void last(Dice dice) {
        dice.sleep(300, 4000);
    }
}
