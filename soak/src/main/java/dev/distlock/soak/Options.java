package dev.distlock.soak;

import dev.distlock.soak.fault.Topology;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Option;

/** What to run, from the command line. */
final class Options {

    @Option(
            names = "--topologies",
            split = ",",
            paramLabel = "NAME",
            description = "Any of ${COMPLETION-CANDIDATES}, in either case. They run at the same time. Default: all.")
    Set<Topology> topologies = EnumSet.allOf(Topology.class);

    @Option(names = "--faults", paramLabel = "N", description = "Over all topologies. Default: ${DEFAULT-VALUE}.")
    int faults = 200;

    @Option(names = "--seed", paramLabel = "N", description = "Fixes the faults, but not the races. Default: random.")
    long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--clients", paramLabel = "N", description = "JVMs for each topology. Default: ${DEFAULT-VALUE}.")
    int clients = 3;

    @Option(names = "--long-lease", paramLabel = "TIME", description = "Of the holds that span faults. Default: 15s.")
    Duration longLease = Duration.ofSeconds(15);

    @Option(
            names = "--eviction",
            paramLabel = "POLICY",
            description =
                    "The servers' maxmemory-policy. Any but the default, ${DEFAULT-VALUE}, adds evictions to the faults.")
    String eviction = "noeviction";

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A property under distributed-lock, as in --set restart-grace=0s. May be repeated.")
    Map<String, String> settings = new LinkedHashMap<>();

    List<String> properties() {
        return settings.entrySet().stream()
                .map(setting -> "distributed-lock." + setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    String keyPrefix() {
        return settings.getOrDefault("key-prefix", "lock:");
    }

    /** Rounded up, so that there are no fewer than were asked for. */
    int faultsForEachTopology() {
        return (faults + topologies.size() - 1) / topologies.size();
    }
}
