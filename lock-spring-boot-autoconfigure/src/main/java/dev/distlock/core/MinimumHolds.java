package dev.distlock.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.Timeout;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The locks that this process has released and that stay taken for their minimum holds. It takes them back from a
 * server that may have forgotten them, as their holders would have. Any thread may use it; it changes in its mailbox.
 */
final class MinimumHolds {

    private static final Log log = LogFactory.getLog(MinimumHolds.class);

    /** Bounds the memory, and the requests that compete with working holders for a new server's grace. */
    private static final int MOST = 50_000;

    private final Lines lines;
    private final Mailbox mailbox = new Mailbox();
    private final Map<Long, Remainder> byClaim = new ConcurrentHashMap<>();
    private boolean warned;

    MinimumHolds(Lines lines) {
        this.lines = lines;
    }

    /** Call it once the release has been sent. */
    void add(Claim claim, long token, long endsAt, Tenure tenure) {
        mailbox.execute(() -> {
            if (byClaim.size() < MOST) {
                Remainder remainder = new Remainder(claim, token, endsAt, tenure);
                byClaim.put(claim.id(), remainder);
                remainder.awaitEnd();
                remainder.checkTenure();
            } else if (!warned) {
                warned = true;
                log.warn("More than " + MOST + " released locks are in their minHoldTime at once. Further ones are not "
                        + "taken back if Redis loses its data. Shorten minHoldTime, or run more instances.");
            }
        });
    }

    void drop(long claimId) {
        mailbox.execute(() -> {
            Remainder remainder = byClaim.remove(claimId);
            if (remainder != null) {
                Timers.cancel(remainder.timer);
                lines.store.forget(remainder.claim);
            }
        });
    }

    void checkTenures() {
        mailbox.execute(() -> byClaim.values().forEach(Remainder::checkTenure));
    }

    boolean isEmpty() {
        return byClaim.isEmpty();
    }

    /** What is left of one minimum hold. */
    private final class Remainder {

        private final Claim claim;
        private final long token;
        private final long endsAt;
        private Tenure tenure;
        private @Nullable Timeout timer;
        private boolean asking;

        /** Whether the server may have changed again under the request that is out. */
        private boolean doubted;

        Remainder(Claim claim, long token, long endsAt, Tenure tenure) {
            this.claim = claim;
            this.token = token;
            this.endsAt = endsAt;
            this.tenure = tenure;
        }

        void awaitEnd() {
            timer = lines.timers.after(left(), () -> drop(claim.id()));
        }

        void checkTenure() {
            doubted = asking;
            long millis = NANOSECONDS.toMillis(left());
            if (!asking && millis > 0 && tenure.hasEnded() && byClaim.containsKey(claim.id())) {
                asking = true;
                lines.store
                        .renew(claim, millis, token, true)
                        .whenCompleteAsync((answer, failure) -> onAnswer(answer), mailbox);
            }
        }

        private void onAnswer(@Nullable Answer answer) {
            asking = false;
            boolean wanted = byClaim.containsKey(claim.id());
            if (answer == null && wanted) {
                lines.timers.after(Renewal.RETRY, () -> mailbox.execute(this::checkTenure));
                return;
            }
            // Also after a refusal, since a minority of Redlock's nodes may have taken it back.
            lines.releases.undo(Releases.Ending.of(claim, 0, wanted ? left() : 0, left(), false));
            if (answer instanceof Answer.Granted grant) {
                tenure = grant.tenure();
            }
            if (doubted || answer instanceof Answer.Granted) {
                checkTenure();
            }
        }

        private long left() {
            return endsAt - System.nanoTime();
        }
    }
}
