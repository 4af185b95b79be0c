package dev.distlock.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a store can grant locks now. It holds no password.
 *
 * @param problem why it cannot, or null
 * @param quorum how its servers agree, or null where one server decides
 */
public record Checkup(@Nullable String problem, @Nullable String quorum, List<Server> servers) {

    /**
     * A primary.
     *
     * @param replicas those that keep up with it; null, as is the policy, if it does not say
     * @param mayEvict whether it would evict keys when it is full
     */
    public record Server(
            String address,
            boolean reachable,
            @Nullable Integer replicas,
            @Nullable String evictionPolicy,
            boolean mayEvict,
            @Nullable String problem) {}
}
