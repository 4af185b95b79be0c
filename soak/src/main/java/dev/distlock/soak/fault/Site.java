package dev.distlock.soak.fault;

import dev.distlock.harness.RedisDeployment;
import java.util.List;
import java.util.stream.Stream;

/** Running servers, and the faults that can strike them. */
public record Site(RedisDeployment redis, List<Fault> faults) implements AutoCloseable {

    /** With the faults that any primary can have. */
    static Site of(RedisDeployment redis) {
        return new Site(redis, new ServerFaults(redis).all());
    }

    public Site with(List<Fault> more) {
        return new Site(redis, Stream.concat(faults.stream(), more.stream()).toList());
    }

    @Override
    public void close() {
        redis.close();
    }
}
