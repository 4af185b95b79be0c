package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.core.Answer;
import dev.distlock.core.Tenure;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request to the lock script, and its outcome. Once submitted it belongs to the event loop. */
abstract class Operation<T> extends CompletableFuture<T> {

    /** What is known of the server that replied. */
    record Origin(Tenure tenure, boolean replicated, boolean sendsNews) {}

    final byte[] key;
    final byte[] terms;
    final byte[] claim;
    final byte[] detail;

    int slot;

    /** How often it has been sent again, for a server that pointed elsewhere or asked for another form. */
    int resent;

    /** The node to which its slot is being moved, if the owner has sent it there. */
    @Nullable
    Server importer;

    /** Whether it goes without other keys, because those of a moving slot may be on different nodes. */
    boolean alone;

    Operation(byte[] key, String terms, String claim, String detail) {
        this.key = key;
        this.terms = terms.getBytes(UTF_8);
        this.claim = claim.getBytes(UTF_8);
        this.detail = detail.getBytes(UTF_8);
    }

    abstract T read(Object reply, Origin origin);

    boolean acquires() {
        return false;
    }

    final void answer(Object reply, Origin origin) {
        complete(read(reply, origin));
    }

    /** An acquire or a renewal. */
    static final class Grant extends Operation<Answer> {

        /** How often a waiter asks when it cannot be told. */
        private static final long DEAF_POLL_MILLIS = 50;

        private final boolean acquires;

        Grant(byte[] key, String terms, String claim, String detail, boolean acquires) {
            super(key, terms, claim, detail);
            this.acquires = acquires;
        }

        @Override
        boolean acquires() {
            return acquires;
        }

        static boolean isGrant(@Nullable Object reply) {
            return reply instanceof Long token && token != 0;
        }

        @Override
        Answer read(Object reply, Origin origin) {
            if (reply instanceof Long token) {
                return token == 0 ? Answer.gone() : new Answer.Granted(Math.abs(token), token > 0, origin.tenure());
            }
            List<?> refusal = (List<?>) reply;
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

    static final class Release extends Operation<Boolean> {

        Release(byte[] key, String terms, String claim, String detail) {
            super(key, terms, claim, detail);
        }

        @Override
        Boolean read(Object reply, Origin origin) {
            return reply.equals(1L);
        }
    }
}
