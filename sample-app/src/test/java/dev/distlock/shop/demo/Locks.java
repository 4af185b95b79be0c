package dev.distlock.shop.demo;

import dev.distlock.LockAdmin;
import dev.distlock.LockPage;
import dev.distlock.LockRequest;
import dev.distlock.LockStatus;
import dev.distlock.LockTemplate;
import dev.distlock.LockUnavailableException;
import dev.distlock.shop.demo.Timeline.Fact;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The locks in Redis, as the page shows them. */
record Locks(LockAdmin admin, LockTemplate template) {

    private static final int MOST_ROWS = 12;

    record Row(String name, String holder, long heldMillis, long leftMillis, long token, int waiting) {}

    record Listing(List<Row> rows, boolean more) {}

    /** The demo's Redis is so small that one page nearly always covers it. */
    Listing list(String prefix) {
        LockPage page = admin.list(prefix);
        List<Row> rows = page.locks().stream().flatMap(Locks::rows).toList();
        return new Listing(rows.stream().limit(MOST_ROWS).toList(), page.cursor() != null || rows.size() > MOST_ROWS);
    }

    List<Fact> claimsOn(String name) {
        try {
            return admin.inspect(name).stream()
                    .flatMap(lock -> Stream.concat(
                            lock.holders().stream().map(holder -> new Fact(holder.application(), "holds")),
                            lock.queue().stream().map(waiter -> new Fact(waiter.application(), "waits"))))
                    .toList();
        } catch (LockUnavailableException unanswered) {
            return List.of(); // A gap in the timeline is better than a guess.
        }
    }

    /** Gives the list something to show. The minimum hold keeps the lock taken, so there is no handle to look after. */
    void hold(String name) {
        template.acquire(LockRequest.of(name).waitTime(Duration.ZERO).minHoldTime(Duration.ofMinutes(5)))
                .close();
    }

    private static Stream<Row> rows(LockStatus lock) {
        return lock.holders().stream()
                .map(holder -> new Row(
                        lock.name(),
                        holder.application() + ", pid " + holder.pid(),
                        Duration.between(holder.since(), Instant.now()).toMillis(),
                        holder.leaseLeft().toMillis(),
                        holder.fencingToken(),
                        lock.queue().size()));
    }
}
