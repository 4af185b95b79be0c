package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.distlock.core.Answer;
import dev.distlock.core.StoreException;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Knows whether one primary needs the ledger, from which the script restores an evicted lock, and notices when that
 * lacks holders. It belongs to the event loop.
 */
final class Ledger {

    /** After any but the first, holders must renew to be in the ledger. */
    enum Change {
        NONE,
        BEGUN,
        LOST
    }

    /** Covers the delay of a reply, by which a grace seems to end later than it does. */
    private static final long SLACK = SECONDS.toNanos(1);

    private static final long LONGEST_MOVE = SECONDS.toNanos(30);

    private final Deployment deployment;

    /** Neither is ever unset: what was evicted before a change of policy must still be restored after it. */
    private boolean kept;

    private boolean evictable;
    private String since = "";
    private boolean waiting;
    private long waitBegan;
    private long waitEnds;

    Ledger(Deployment deployment) {
        this.deployment = deployment;
    }

    boolean isKept() {
        return kept;
    }

    /** How long a new ledger grants nothing. Those of 16,384 slots are too many to watch, or to wait for in turn. */
    long graceMillis() {
        return evictable && !deployment.keys.areBySlot()
                ? deployment.settings.restartGrace().toMillis()
                : 0;
    }

    /** When a watched ledger was begun, or empty if that is not known. Asking also keeps it recently used. */
    CompletionStage<String> askSince(RedisAsyncCommands<String, String> redis, ServerInfo info) {
        evictable |= info.evictsKeysWithNoTtl();
        if (graceMillis() == 0) {
            return CompletableFuture.completedFuture("");
        }
        return redis.hget(new String(deployment.keys.ledger(Keys.ANY_SLOT), UTF_8), "since")
                .thenCompose(found -> found == null ? sinceOfNext(redis) : CompletableFuture.completedFuture(found))
                .exceptionally(failure -> "");
    }

    /** One that is missing from a server that has never evicted has lost nothing, and the script begins it at 0. */
    private static CompletionStage<String> sinceOfNext(RedisAsyncCommands<String, String> redis) {
        return Primary.info(redis, "stats")
                .thenApply(text -> ServerInfo.parse(text).hasNeverEvicted() ? "0" : "");
    }

    Change update(ServerInfo info, String foundSince) {
        boolean begun = !kept && info.mayEvict();
        kept |= begun;
        boolean missing = graceMillis() > 0 && foundSince.isEmpty();
        boolean lost = missing || !foundSince.equals(since);
        since = foundSince;
        if (missing) {
            // Any call begins a new one, whose grace is then not left for the next caller to wait out.
            deployment.submit(new Operation.Inspection(deployment.keys.counter(Keys.ANY_SLOT)));
        }
        return begun ? Change.BEGUN : lost ? Change.LOST : Change.NONE;
    }

    /** An acquire waits out one grace. With one after another it would never end, so that is an outage. */
    void postpone(Operation.Grant acquire, long millis) {
        long now = System.nanoTime();
        waitBegan = waiting && now - waitEnds < SLACK ? waitBegan : now;
        waiting = true;
        waitEnds = now + MILLISECONDS.toNanos(millis);
        if (waitEnds - waitBegan <= MILLISECONDS.toNanos(graceMillis()) + SLACK) {
            acquire.complete(new Answer.NotYet(millis));
        } else {
            acquire.completeExceptionally(new StoreException(
                            "Redis keeps evicting the ledger of held locks. Raise maxmemory, or set maxmemory-policy "
                                    + "to noeviction or a volatile one.",
                            true,
                            null)
                    .unsent());
        }
    }

    void onAnswered(Operation<?> operation) {
        if (operation.acquires()) {
            waiting = false;
        } else if (kept && operation instanceof Operation.Release && !operation.needsSharedKeys()) {
            // It went without the ledger, whose copy would bring the holder back for the rest of its lease.
            repeat(operation, System.nanoTime() + LONGEST_MOVE);
        }
    }

    /** It is turned away for as long as its slot is half moved. */
    private void repeat(Operation<?> release, long deadline) {
        deployment.submit(new Repetition(release)).whenComplete((reply, failure) -> {
            if (failure != null && StoreException.of(failure).isPassing() && deadline - System.nanoTime() > 0) {
                deployment.connector.loop.schedule(() -> repeat(release, deadline), Link.TICK.toMillis(), MILLISECONDS);
            }
        });
    }

    /** What eviction can still cost. */
    String risk(ServerInfo info) {
        return info.evictsKeysWithNoTtl() && graceMillis() == 0
                ? "It can evict idempotency records, rate windows, and a held lock along with the ledger that would "
                        + "restore it, which lets a second holder in."
                : "Held locks are restored, at some cost in speed, but it can evict idempotency records and rate "
                        + "windows, which lets a call run twice or exceed its limit.";
    }

    private static final class Repetition extends Operation<Object> {

        Repetition(Operation<?> original) {
            super(
                    original.script,
                    original.key,
                    Arrays.stream(original.arguments)
                            .map(argument -> new String(argument, UTF_8))
                            .toArray(String[]::new));
        }

        @Override
        boolean needsSharedKeys() {
            return true;
        }

        @Override
        Object read(Object reply, Origin origin) {
            return reply;
        }
    }
}
