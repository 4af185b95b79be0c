package dev.distlock.redis;

import dev.distlock.core.StoreException;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows which servers are the primaries. It belongs to the event loop. */
interface Topology {

    /** Null while it is not known; {@link #problem()} says why. */
    @Nullable
    Server primaryOf(int slot);

    Set<Server> primaries();

    /** When the deployment last said that the server is a primary, or empty if there is nobody but itself to say. */
    default OptionalLong confirmedAt(Server server) {
        return OptionalLong.empty();
    }

    default StoreException problem() {
        return new StoreException("no primary is known. Check the Redis deployment.", true, null);
    }

    default void tick() {}

    /** One address, whatever is behind it. */
    record Standalone(Server server) implements Topology {
        @Override
        public Server primaryOf(int slot) {
            return server;
        }

        @Override
        public Set<Server> primaries() {
            return Set.of(server);
        }
    }
}
