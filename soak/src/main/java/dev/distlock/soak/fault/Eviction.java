package dev.distlock.soak.fault;

import dev.distlock.harness.RedisDeployment;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Collections;
import java.util.List;

/** Servers with a {@code maxmemory-policy}, which now and then run out of memory. */
public record Eviction(RedisDeployment redis, String policy) {

    private static final String AMPLE = "1gb";

    /** Needed again after a fault, since a server that restarts forgets it. */
    public void allow() {
        redis.servers().forEach(server -> {
            server.commands().configSet("maxmemory", AMPLE);
            server.commands().configSet("maxmemory-policy", policy);
        });
    }

    /** About half of a deck, or none if the policy evicts nothing. */
    public List<Fault> faults() {
        return Collections.nCopies(policy.equals("noeviction") ? 0 : 5, new Fault("keys evicted", this::squeeze));
    }

    private void squeeze(Dice dice) {
        RedisCommands<String, String> primary = redis.primaryOf(dice.heldKey()).commands();
        for (int i = dice.random().nextInt(1, 10); i > 0; i--) {
            primary.configSet("maxmemory", "1");
            dice.sleep(1, 50);
            primary.configSet("maxmemory", AMPLE);
            dice.sleep(1, 300);
        }
    }
}
