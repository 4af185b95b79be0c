package dev.distlock.soak;

import dev.distlock.soak.client.Fleet;
import dev.distlock.soak.client.Order;
import dev.distlock.soak.fault.Barrage;
import dev.distlock.soak.fault.ClientFaults;
import dev.distlock.soak.fault.Dice;
import dev.distlock.soak.fault.Eviction;
import dev.distlock.soak.fault.Fault;
import dev.distlock.soak.fault.Site;
import dev.distlock.soak.fault.Topology;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** The soak of one topology, from the start of its servers to their end. */
final class Trial {

    private final Topology topology;
    private final Options options;
    private final Path directory;
    private final Executor threads;
    private final Random seeds;

    Trial(Topology topology, Options options, Path directory, Executor threads) {
        this.topology = topology;
        this.options = options;
        this.directory = directory;
        this.threads = threads;
        this.seeds = new Random(options.seed ^ topology.name().hashCode());
    }

    Outcome run() {
        try (Site site = topology.start();
                Fleet fleet = new Fleet(directory, propertiesOf(site), options.longLease, seeds.nextLong())) {
            Leftovers leftovers = new Leftovers(site.redis());
            Eviction eviction = new Eviction(site.redis(), options.eviction);
            eviction.allow();
            fleet.start(options.clients);
            List<String> faults = strike(site, eviction, fleet, leftovers);
            List<String> stuck = fleet.orderAll(Order.AWAIT_A_GRANT);
            fleet.orderAll(Order.STOP_WORK);
            leftovers.findAtTheEnd(fleet, options.longLease);
            return new Outcome(topology, faults, stuck, () -> fleet.history(leftovers.found()));
        }
    }

    /** Faults of the clients fall among those of the servers, and in their recovery. */
    private List<String> strike(Site site, Eviction eviction, Fleet fleet, Leftovers leftovers) {
        int count = options.faultsForEachTopology();
        int onServers = (int) Math.ceil(count * topology.tempo().serversShare());
        var servers = begin(site.with(eviction.faults()).faults(), onServers, () -> {
            site.redis().awaitHealthy();
            eviction.allow();
            leftovers.findKeysWithoutTtl();
        });
        var clients = begin(new ClientFaults(fleet).on(topology), count - onServers, () -> {});
        return servers.thenCombine(clients, Trial::both).join();
    }

    private CompletableFuture<List<String>> begin(List<Fault> faults, int count, Runnable recover) {
        Dice dice = new Dice(new Random(seeds.nextLong()), options.keyPrefix());
        return CompletableFuture.supplyAsync(() -> new Barrage(topology, faults, recover, dice).strike(count), threads);
    }

    private List<String> propertiesOf(Site site) {
        return both(site.redis().properties(), options.properties());
    }

    private static List<String> both(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
