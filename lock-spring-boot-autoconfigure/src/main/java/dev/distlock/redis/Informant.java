package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.api.StatefulConnection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A link to a server that is asked where the primaries are. */
abstract class Informant<C extends StatefulConnection<String, String>> extends Link<C> {

    final Server server;

    /** When the question was sent that it answered last. */
    long answeredAt;

    /** Why its last try gave no answer. */
    @Nullable
    StoreException failure;

    Informant(Connector connector, Server server) {
        super(connector.loop, BEAT);
        this.server = server;
    }

    /** The latest time at which a quorum of those that agree had all been heard from, or long ago. */
    static long lastAgreed(Stream<? extends Informant<?>> agreeing, int quorum) {
        long now = System.nanoTime();
        return now
                - agreeing.mapToLong(informant -> now - informant.answeredAt)
                        .sorted()
                        .skip(quorum - 1L)
                        .findFirst()
                        .orElse(Topology.NEVER);
    }

    /** Informants that have all refused from the start are a mistake in the settings, and not worth waiting for. */
    static StoreException problemOf(List<? extends Informant<?>> informants, String summary, boolean everAnswered) {
        List<StoreException> failures = informants.stream()
                .map(informant -> informant.failure)
                .filter(Objects::nonNull)
                .toList();
        boolean passing = everAnswered
                || informants.isEmpty()
                || failures.size() < informants.size()
                || failures.stream().anyMatch(StoreException::isPassing);
        StoreException first = failures.isEmpty() ? null : failures.get(0);
        return new StoreException(
                summary + " " + (first == null ? "Try again shortly." : first.getMessage()), passing, first);
    }

    @Override
    void onDown(Throwable cause, long since) {
        failure = Failures.of(server, cause, false);
    }
}
