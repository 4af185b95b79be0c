package dev.distlock.bench.client;

/** How the servers are arranged. Whatever depends on it switches over these, so the compiler shows where to add one. */
public enum Deployment {
    STANDALONE,
    /** One server that could evict, as most managed ones can. It has room enough not to. */
    EVICTING,
    /** A primary, and a replica that must acknowledge each grant. */
    REPLICATED,
    /** Three primaries with no replicas. */
    CLUSTER,
    /** One primary with every slot, which shows what more of them change. */
    CLUSTER_OF_ONE,
    /** Five independent servers, of which a majority must grant. */
    REDLOCK
}
