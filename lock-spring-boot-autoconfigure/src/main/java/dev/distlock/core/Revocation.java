package dev.distlock.core;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loss on demand. Blocks until it has taken effect. */
final class Revocation {

    private Revocation() {}

    /** Says whether the lines had any holder. */
    static boolean of(List<Line> lines) {
        // All are noted first, or a waiter that gets the freed lock would lose it too.
        List<Lease> leases = new CopyOnWriteArrayList<>();
        lines.forEach(line -> line.forEachLease(leases::add));
        drain(lines);
        leases.forEach(lease -> lease.lose(Loss.GONE));
        drain(lines);
        leases.forEach(lease -> lease.release().join());
        return !leases.isEmpty();
    }

    /** Another thread may be running a mailbox, and then a posted task has yet to run. */
    private static void drain(List<Line> lines) {
        for (Line line : lines) {
            CompletableFuture<Boolean> reached = new CompletableFuture<>();
            line.post(() -> reached.complete(true));
            reached.join();
        }
    }
}
