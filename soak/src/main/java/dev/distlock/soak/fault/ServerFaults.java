package dev.distlock.soak.fault;

import dev.distlock.harness.RedisDeployment;
import dev.distlock.harness.RedisServer;
import java.util.List;

/** What can happen to any primary. An outage may end before a failover does, or before the restart grace. */
record ServerFaults(RedisDeployment redis) {

    List<Fault> all() {
        return List.of(
                new Fault("primary killed", this::kill),
                new Fault("primary restarted empty", dice -> redis.restart(redis.primaryOf(dice.heldKey()))),
                new Fault("primary paused", this::pause),
                new Fault(
                        "scripts flushed",
                        dice -> redis.servers()
                                .forEach(server -> server.commands().scriptFlush())));
    }

    private void kill(Dice dice) {
        RedisServer primary = redis.primaryOf(dice.heldKey());
        primary.kill();
        dice.sleep(1000, 5000);
        redis.restart(primary);
    }

    private void pause(Dice dice) {
        RedisServer primary = redis.primaryOf(dice.heldKey());
        primary.pause();
        dice.sleep(300, 5000);
        primary.resume();
    }
}
