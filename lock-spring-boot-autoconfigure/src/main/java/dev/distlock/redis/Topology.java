package dev.distlock.redis;

import dev.distlock.core.StoreException;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Knows which servers are the primaries. It belongs to the event loop. */
interface Topology {

    /** How long a deployment's word on its primaries is good enough to ask them for new grants, in nanoseconds. */
    long FRESH = TimeUnit.SECONDS.toNanos(1);

    /** The age of a word that was never given. */
    long NEVER = TimeUnit.DAYS.toNanos(1);

    static Topology of(RedisAddress address, Connector connector) {
        return switch (address.kind) {
            case STANDALONE ->
                new Addresses(address.uris.stream().map(Server::of).toList());
            case SENTINEL -> new Sentinels(connector, address.uris.get(0));
            case CLUSTER ->
                new Cluster(connector, address.uris.stream().map(Server::of).toList());
        };
    }

    /** Null while it is not known; {@link #problem()} says why. */
    @Nullable
    Server primaryOf(int slot);

    Set<Server> primaries();

    /** When the deployment last said that the server is a primary, or empty if there is nobody but itself to say. */
    default OptionalLong confirmedAt(Server server) {
        return OptionalLong.empty();
    }

    /** A time at which others, too, could not connect to the server. */
    default long seenDownAt(Server server) {
        return System.nanoTime() - NEVER;
    }

    default StoreException problem() {
        return new StoreException("no primary is known. Check the Redis deployment.", true, null);
    }

    /** Null where there are no slots. */
    default @Nullable BitSet slotsOf(Server server) {
        return null;
    }

    default void tick() {}

    default void close() {}

    /** The server could not be reached, or is a replica. */
    default void onUnusable(Server server) {}
}
