package dev.distlock.local;

import dev.distlock.core.Answer;
import dev.distlock.core.Checkup;
import dev.distlock.core.Claim;
import dev.distlock.core.LockStore;
import dev.distlock.core.Occupancy;
import dev.distlock.core.RateStore;
import dev.distlock.core.Scan;
import dev.distlock.core.StoreException;
import dev.distlock.core.Who;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps locks in this JVM's memory, where all stores with the same prefix exclude each other. */
public final class LocalLockStore implements LockStore {

    static final LockTable TABLE = new LockTable();

    /** A cursor is this and the last name that was listed. */
    private static final String AFTER = "after ";

    private record Client(String owner, Listener listener) {}

    private interface Step<T> {
        T apply(LockState<LockTable.Id> lock, LockTable.Id id, String who, long now);
    }

    private final LockTable table;
    private final String keyPrefix;
    private final AtomicReference<@Nullable Client> client = new AtomicReference<>();

    public LocalLockStore(String keyPrefix) {
        this(TABLE, keyPrefix);
    }

    private LocalLockStore(LockTable table, String keyPrefix) {
        this.table = table;
        this.keyPrefix = keyPrefix;
    }

    /** A store that shares its locks only with its peers. */
    public static LocalLockStore isolated() {
        return new LocalLockStore(new LockTable(), "");
    }

    /** Another client of the same locks. */
    public LocalLockStore peer() {
        return new LocalLockStore(table, keyPrefix);
    }

    @Override
    public void open(String owner, Listener listener) {
        table.join();
        client.set(new Client(owner, listener));
    }

    @Override
    public CompletableFuture<Answer> acquire(Claim claim, long leaseMillis, int attempt) {
        return run(claim, (lock, id, who, now) -> lock.acquire(id, claim.permits(), leaseMillis, attempt, who, now));
    }

    @Override
    public CompletableFuture<Answer> renew(Claim claim, long leaseMillis, long token, boolean retake) {
        return run(claim, (lock, id, who, now) -> lock.renew(id, leaseMillis, token, who, now));
    }

    @Override
    public CompletableFuture<Boolean> release(Claim claim, long lastToken, long lingerMillis) {
        table.raise(lastToken);
        return run(claim, (lock, id, who, now) -> lock.release(id, lingerMillis, now));
    }

    @Override
    public CompletableFuture<Boolean> settle(Claim claim, String record, long keepMillis) {
        return run(claim, (lock, id, who, now) -> lock.settle(id, record, keepMillis, now));
    }

    @Override
    public CompletableFuture<Occupancy> inspect(String name) {
        return CompletableFuture.completedFuture(table.update(keyPrefix + name, (lock, now) -> lock.inspect(now)));
    }

    @Override
    public CompletableFuture<Boolean> force(String name, long token) {
        return CompletableFuture.completedFuture(table.update(keyPrefix + name, (lock, now) -> lock.force(token, now)));
    }

    @Override
    public CompletableFuture<Scan> scan(String prefix, @Nullable String cursor) {
        if (cursor != null && !cursor.startsWith(AFTER)) {
            return CompletableFuture.failedFuture(Scan.badCursor());
        }
        String after = cursor == null ? "" : cursor.substring(AFTER.length());
        List<String> names = table.keys(keyPrefix + prefix, keyPrefix + after, Scan.STEP).stream()
                .map(key -> key.substring(keyPrefix.length()))
                .toList();
        return CompletableFuture.completedFuture(
                new Scan(names, names.size() < Scan.STEP ? null : AFTER + names.get(names.size() - 1)));
    }

    @Override
    public CompletableFuture<Checkup> checkup() {
        return CompletableFuture.completedFuture(new Checkup(null, null, List.of()));
    }

    @Override
    public RateStore rates() {
        return limit ->
                CompletableFuture.completedFuture(table.windows.reserve(keyPrefix + RateStore.nameOf(limit), limit));
    }

    @Override
    public void close() {
        if (client.getAndSet(null) != null) {
            table.leave();
        }
    }

    private <T> CompletableFuture<T> run(Claim claim, Step<T> step) {
        Client open = client.get();
        if (open == null) {
            return CompletableFuture.failedFuture(StoreException.shuttingDown());
        }
        LockTable.Id id = new LockTable.Id(open.listener(), claim.id());
        String who = Who.describe(open.owner(), claim.thread());
        return CompletableFuture.completedFuture(
                table.update(keyPrefix + claim.name(), (lock, now) -> step.apply(lock, id, who, now)));
    }
}
