package dev.distlock.redis;

import dev.distlock.core.Checkup;
import dev.distlock.core.StoreException;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Asks each primary how it is. It belongs to the event loop. */
final class Examination {

    private Examination() {}

    static CompletionStage<Checkup> of(Deployment deployment) {
        List<Primary> primaries = deployment.primaries().stream()
                .filter(primary -> hasKeys(deployment, primary))
                .toList();
        List<OptionalLong> confirmations = primaries.stream()
                .map(primary -> deployment.topology.confirmedAt(primary.server))
                .toList();
        boolean agreed = confirmations.stream()
                .flatMapToLong(OptionalLong::stream)
                .allMatch(at -> System.nanoTime() - at < Topology.FRESH);
        String quorum = confirmations.stream().allMatch(OptionalLong::isEmpty) ? null : agreed ? "agreed" : "lost";
        String disagreement = agreed ? null : deployment.topology.problem().getMessage();
        int acks = deployment.settings.replicaAcks().orElse(0);
        List<CompletableFuture<Checkup.Server>> asked =
                primaries.stream().map(primary -> examine(primary, acks)).toList();
        return CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> {
                    List<Checkup.Server> servers =
                            asked.stream().map(CompletableFuture::join).toList();
                    String problem = servers.stream()
                            .map(Checkup.Server::problem)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(disagreement);
                    return new Checkup(problem, quorum, servers);
                });
    }

    private static boolean hasKeys(Deployment deployment, Primary primary) {
        BitSet slots = deployment.topology.slotsOf(primary.server);
        return slots == null || !slots.isEmpty();
    }

    private static CompletableFuture<Checkup.Server> examine(Primary primary, int acks) {
        String address = primary.server.toString();
        return primary.ask(redis ->
                        Primary.info(redis, "memory").thenCombine(Primary.info(redis, "replication"), String::concat))
                .thenApply(text -> describe(address, ServerInfo.parse(text), acks))
                .exceptionally(failure -> new Checkup.Server(
                        address,
                        false,
                        null,
                        null,
                        false,
                        StoreException.of(failure).getMessage()));
    }

    private static Checkup.Server describe(String address, ServerInfo info, int acks) {
        if (info.fields().isEmpty()) {
            return new Checkup.Server(address, true, null, null, false, null);
        }
        int replicas = info.liveReplicas();
        String problem = replicas >= acks
                ? null
                : "Redis at " + address + " has " + replicas + " of the " + acks
                        + " replicas that must have a grant. Check the replicas, or lower distributed-lock.replica-acks.";
        return new Checkup.Server(
                address,
                true,
                replicas,
                info.fields().get("maxmemory_policy"),
                !info.evictionPolicy().isEmpty(),
                problem);
    }
}
