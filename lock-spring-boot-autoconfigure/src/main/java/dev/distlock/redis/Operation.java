package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.core.Answer;
import dev.distlock.core.Occupancy;
import dev.distlock.core.StoreException;
import dev.distlock.core.Tenure;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request to a script, and its outcome. Once submitted it belongs to the event loop. */
abstract class Operation<T> extends CompletableFuture<T> {

    /** What is known of the server that replied. */
    record Origin(Tenure tenure, boolean replicated, boolean sendsNews) {}

    final Script script;
    final byte[] key;
    final byte[][] arguments;

    int slot;

    /** How often it has been sent again, for a server that pointed elsewhere or asked for another form. */
    int resent;

    /** The node to which its slot is being moved, if the owner has sent it there. */
    @Nullable
    Server importer;

    /** Whether it goes without other keys, because those of a moving slot may be on different nodes. */
    boolean alone;

    Operation(Script script, byte[] key, String... arguments) {
        this.script = script;
        this.key = key;
        this.arguments = new byte[arguments.length][];
        for (int i = 0; i < arguments.length; i++) {
            this.arguments[i] = arguments[i].getBytes(UTF_8);
        }
    }

    abstract T read(Object reply, Origin origin);

    /** It is about to be sent, and its arguments must be final. */
    void seal() {}

    boolean acquires() {
        return false;
    }

    /** Whether it takes its slot's counter and ledger along, which it cannot while that slot is half moved. */
    boolean needsSharedKeys() {
        return acquires() || !alone;
    }

    /** Whether this reply counts only once replicas have what it wrote. */
    boolean needsReplicas(Object reply) {
        return false;
    }

    final void answer(Object reply, Origin origin) {
        try {
            complete(read(reply, origin));
        } catch (RuntimeException unreadable) {
            completeExceptionally(new StoreException(
                    "Redis gave a reply that makes no sense. Check what stands between.", false, unreadable));
        }
    }

    /** An acquire or a renewal. */
    static final class Grant extends Operation<Answer> {

        /** How often a waiter asks when it cannot be told. */
        private static final long DEAF_POLL_MILLIS = 50;

        private final boolean acquires;

        Grant(byte[] key, String terms, String claim, String detail, boolean acquires) {
            super(Script.LOCKS, key, terms, claim, detail);
            this.acquires = acquires;
        }

        @Override
        boolean acquires() {
            return acquires;
        }

        @Override
        boolean needsReplicas(Object reply) {
            return reply instanceof Long token && token != 0;
        }

        @Override
        Answer read(Object reply, Origin origin) {
            if (reply instanceof Long token) {
                return token == 0 ? Answer.gone() : new Answer.Granted(Math.abs(token), token > 0, origin.tenure());
            }
            List<?> refusal = (List<?>) reply;
            if (refusal.get(0).equals("forced")) {
                return new Answer.Forced();
            }
            if (refusal.get(0).equals("settled")) {
                return new Answer.Settled((String) refusal.get(1));
            }
            long number = (Long) refusal.get(1);
            if (refusal.get(0).equals("permits")) {
                return new Answer.Mismatch((int) number);
            }
            // A grant to a waiter is made on another client's connection, where no WAIT of ours covers it.
            return new Answer.Busy(
                    (String) refusal.get(2),
                    origin.sendsNews() ? number : Math.min(number, DEAF_POLL_MILLIS),
                    origin.replicated() ? null : origin.tenure());
        }
    }

    /** A release, by the holder or by force. It says whether the lock was held. */
    static class Release extends Operation<Boolean> {

        Release(byte[] key, String terms, String claim, String detail) {
            super(Script.LOCKS, key, terms, claim, detail);
        }

        @Override
        Boolean read(Object reply, Origin origin) {
            return reply.equals(1L);
        }
    }

    /** A release that leaves a record, which a failover must not lose. */
    static final class Settle extends Release {

        Settle(byte[] key, String terms, String claim, String record) {
            super(key, terms, claim, record);
        }

        @Override
        boolean needsReplicas(Object reply) {
            return true;
        }
    }

    static final class Inspection extends Operation<Occupancy> {

        Inspection(byte[] key) {
            super(Script.LOCKS, key, "i 0 0 " + Occupancy.MOST_LISTED, "", "");
        }

        @Override
        Occupancy read(Object reply, Origin origin) {
            List<?> parts = (List<?>) reply;
            return new Occupancy(
                    ((Long) parts.get(0)).intValue(),
                    ((Long) parts.get(1)).intValue(),
                    entries(parts.get(2)),
                    entries(parts.get(3)));
        }

        private static Occupancy.Mark markOf(Object word) {
            return word.equals("")
                    ? Occupancy.Mark.NONE
                    : Occupancy.Mark.valueOf(word.toString().toUpperCase(Locale.ROOT));
        }

        private static List<Occupancy.Entry> entries(Object reply) {
            return ((List<?>) reply)
                    .stream()
                            .map(entry -> (List<?>) entry)
                            .map(entry -> new Occupancy.Entry(
                                    (String) entry.get(0),
                                    (Long) entry.get(1),
                                    (Long) entry.get(2),
                                    (Long) entry.get(3),
                                    markOf(entry.get(4))))
                            .toList();
        }
    }
}
