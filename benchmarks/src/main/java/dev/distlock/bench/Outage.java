package dev.distlock.bench;

import dev.distlock.harness.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** What befalls two of Redlock's five servers, from just before a run until it is over. */
enum Outage {
    NONE("", Duration.ZERO),
    DEAD(", two dead", Duration.ofSeconds(5)),
    SILENT(", two silent", Duration.ofSeconds(2));

    final String suffix;

    /** Until clients have caught up with the two, and both vote again, so that the next run has all five. */
    final Duration aftermath;

    Outage(String suffix, Duration aftermath) {
        this.suffix = suffix;
        this.aftermath = aftermath;
    }

    Figures during(Servers servers, Supplier<Figures> run) {
        if (this == NONE) {
            return run.get();
        }
        List<RedisServer> struck = servers.all().subList(0, 2);
        struck.forEach(this == DEAD ? RedisServer::kill : RedisServer::pause);
        Figures figures = run.get();
        struck.forEach(this == DEAD ? RedisServer::restart : RedisServer::resume);
        return figures;
    }
}
