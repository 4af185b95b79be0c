package dev.distlock.soak.fault;

import dev.distlock.harness.RedisDeployment;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.KillArgs;
import java.util.List;
import java.util.function.Consumer;

/**
 * The failovers that lose writes, where each primary has one replica.
 *
 * @param failOver replaces a primary that lives on
 */
record FailoverFaults(RedisDeployment redis, Consumer<RedisServer> failOver) {

    List<Fault> all() {
        return List.of(
                new Fault("failover forced", dice -> failOver.accept(redis.primaryOf(dice.heldKey()))),
                new Fault("replica killed, then promoted", this::promoteEmptyReplica),
                new Fault("replica cut off, then promoted", this::promoteStaleReplica));
    }

    private void promoteEmptyReplica(Dice dice) {
        RedisServer primary = redis.primaryOf(dice.heldKey());
        RedisServer replica = redis.replicaOf(primary);
        replica.kill();
        dice.sleep(500, 2500);
        primary.kill();
        redis.restart(replica);
        awaitPromotion(replica, primary);
    }

    private void promoteStaleReplica(Dice dice) {
        RedisServer primary = redis.primaryOf(dice.heldKey());
        RedisServer replica = redis.replicaOf(primary);
        // With a password that its primary does not have, it cannot replicate, and looks well to everyone else.
        replica.commands().configSet("masterauth", "wrong");
        primary.commands().clientKill(KillArgs.Builder.typeSlave());
        dice.sleep(500, 2500);
        primary.kill();
        replica.commands().configSet("masterauth", "");
        awaitPromotion(replica, primary);
    }

    private void awaitPromotion(RedisServer replica, RedisServer dead) {
        RedisDeployment.await().until(() -> replica.info("role").equals("master"));
        redis.restart(dead);
    }
}
