package dev.distlock.redis;

import dev.distlock.core.Answer;
import dev.distlock.core.Checkup;
import dev.distlock.core.Claim;
import dev.distlock.core.LockStore;
import dev.distlock.core.Occupancy;
import dev.distlock.core.RateStore;
import dev.distlock.core.Scan;
import dev.distlock.core.StoreException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps locks on one Redis deployment, by putting each request into the words of a {@link Script}. */
public final class RedisLockStore implements LockStore {

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Claim PROBE = new Claim("~distlock:health", 0, Claim.SHARED, "health");
    private static final long PROBE_LEASE_MILLIS = 100;

    private final RedisAddress address;
    private final RedisSettings settings;
    private final String clientId;
    private volatile @Nullable Deployment deployment;

    public RedisLockStore(RedisAddress address, RedisSettings settings) {
        this.address = address;
        this.settings = settings;
        byte[] id = new byte[9];
        RANDOM.nextBytes(id);
        this.clientId = Base64.getUrlEncoder().encodeToString(id);
    }

    @Override
    public void open(String owner, Listener listener) {
        deployment = new Deployment(address, settings, clientId, owner, listener);
        deployment().open();
    }

    @Override
    public CompletableFuture<Answer> acquire(Claim claim, long leaseMillis, int attempt) {
        String terms = (claim.isIdempotent() ? "o " : "a ") + claim.permits() + " " + leaseMillis + " " + attempt;
        return deployment().submit(new Operation.Grant(key(claim), terms, id(claim), claim.thread(), true));
    }

    @Override
    public CompletableFuture<Answer> renew(Claim claim, long leaseMillis, long token, boolean retake) {
        String terms = "n " + claim.permits() + " " + leaseMillis + (retake ? " 1" : " 0");
        return deployment()
                .submit(new Operation.Grant(key(claim), terms, id(claim), token + " " + claim.thread(), false));
    }

    @Override
    public CompletableFuture<Boolean> release(Claim claim, long lastToken, long lingerMillis) {
        String terms = "r 0 " + lingerMillis + " 0";
        return deployment().submit(new Operation.Release(key(claim), terms, id(claim), Long.toString(lastToken)));
    }

    @Override
    public CompletableFuture<Boolean> settle(Claim claim, String record, long keepMillis) {
        return deployment().submit(new Operation.Settle(key(claim), "s 0 " + keepMillis + " 0", id(claim), record));
    }

    @Override
    public CompletableFuture<Occupancy> inspect(String name) {
        return deployment().submit(new Operation.Inspection(deployment().keys.lock(name)));
    }

    @Override
    public CompletableFuture<Boolean> force(String name, long token) {
        return deployment()
                .submit(new Operation.Release(
                        deployment().keys.lock(name), "f 0 0 0", "", Long.toUnsignedString(token)));
    }

    @Override
    public CompletableFuture<Scan> scan(String prefix, @Nullable String cursor) {
        return deployment().onLoop(() -> KeyWalk.step(deployment(), prefix, cursor));
    }

    @Override
    public CompletableFuture<Checkup> checkup() {
        return deployment()
                .onLoop(() -> Examination.of(deployment()))
                .thenCompose(found -> found.problem() == null ? probe(found) : CompletableFuture.completedFuture(found))
                .exceptionally(failure -> new Checkup(StoreException.of(failure).getMessage(), null, List.of()));
    }

    /** Only a real request finds a server that is full, cannot save, or has a narrow ACL. Its lease cleans up. */
    private CompletableFuture<Checkup> probe(Checkup found) {
        return acquire(PROBE, PROBE_LEASE_MILLIS, ONCE)
                .thenApply(answer -> found)
                .exceptionally(failure ->
                        new Checkup(StoreException.of(failure).getMessage(), found.quorum(), found.servers()));
    }

    @Override
    public RateStore rates() {
        return deployment().rates;
    }

    @Override
    public String identity() {
        return deployment().identity;
    }

    @Override
    public void close() {
        deployment().close();
    }

    private byte[] key(Claim claim) {
        return deployment().keys.lock(claim.name());
    }

    private String id(Claim claim) {
        return clientId + ":" + claim.id();
    }

    private Deployment deployment() {
        return Objects.requireNonNull(deployment, "The store is not open");
    }
}
