package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.distlock.core.LockStore;
import dev.distlock.core.StoreException;
import dev.distlock.core.Who;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Takes each operation to the primary of its key. Any thread may open, submit and close; the rest, and all that it
 * holds, belongs to the event loop.
 */
final class Deployment {

    private static final Log log = LogFactory.getLog(RedisLockStore.class);
    private static final int MOST_RESENDS = 12;
    private static final Duration QUICK_RESTART = Duration.ofSeconds(2);

    final RedisSettings settings;
    final String clientId;
    final LockStore.Listener listener;
    final Connector connector;
    final Topology topology;
    final Keys keys;
    final RedisRates rates = new RedisRates(this);

    /** How the scripts describe a holder in this process, up to its thread. */
    final byte[] caller;

    /** The run id of the primary that answered last, for any thread to read. */
    volatile String identity = "";

    private final Queue<Operation<?>> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean drainDue = new AtomicBoolean();
    private final CompletableFuture<Boolean> firstContact = new CompletableFuture<>();
    private volatile boolean closed;

    private final Map<Server, Primary> primaries = new HashMap<>();
    private final List<Reign> reigns = new ArrayList<>();
    private final Set<String> warnings = new HashSet<>();
    private final Map<Server, Long> unreachableSince = new HashMap<>();
    private boolean everReached;

    Deployment(
            RedisAddress address, RedisSettings settings, String clientId, String owner, LockStore.Listener listener) {
        this.settings = settings;
        this.clientId = clientId;
        this.listener = listener;
        this.connector = new Connector(address);
        this.topology = Topology.of(address, connector);
        this.keys = new Keys(settings.keyPrefix(), address.kind == RedisAddress.Kind.CLUSTER);
        this.caller = Who.describe(owner, "").getBytes(UTF_8);
    }

    /** Waits for a first attempt to connect, so that loading Lettuce's classes does not use up a caller's wait time. */
    void open() {
        connector.loop.scheduleWithFixedDelay(this::tick, 0, Link.TICK.toMillis(), MILLISECONDS);
        firstContact.completeOnTimeout(false, 5, SECONDS).join();
    }

    <T> CompletableFuture<T> submit(Operation<T> operation) {
        inbox.add(operation);
        try {
            if (!closed && !drainDue.get() && drainDue.compareAndSet(false, true)) {
                connector.loop.execute(this::drain);
            }
        } catch (RejectedExecutionException stopped) {
            closed = true;
        }
        if (closed) {
            failInbox();
        }
        return operation;
    }

    /** Lets any thread ask a question that is about no one key. */
    <T> CompletableFuture<T> onLoop(Supplier<CompletionStage<T>> question) {
        try {
            return CompletableFuture.supplyAsync(question, connector.loop).thenCompose(Function.identity());
        } catch (RejectedExecutionException stopped) {
            return CompletableFuture.failedFuture(StoreException.shuttingDown());
        }
    }

    /** In the order of their addresses. Throws {@link StoreException} if none is known. */
    List<Primary> primaries() {
        if (primaries.isEmpty()) {
            throw closed ? StoreException.shuttingDown() : topology.problem();
        }
        return primaries.values().stream()
                .sorted(Comparator.comparing(primary -> primary.server.toString()))
                .toList();
    }

    void close() {
        if (!closed) {
            connector
                    .loop
                    .submit(() -> {
                        // Releases that are still here go out before the connections close.
                        drain();
                        closed = true;
                        primaries.values().forEach(Primary::retire);
                        primaries.clear();
                        topology.close();
                    })
                    .awaitUninterruptibly();
            failInbox();
            connector.close();
        }
    }

    void resend(Operation<?> operation, StoreException otherwise) {
        if (++operation.resent > MOST_RESENDS) {
            operation.completeExceptionally(otherwise);
        } else {
            submit(operation);
        }
    }

    /** Follows a cluster's word that the operation's slot has moved, or is moving. */
    void redirect(Operation<?> operation, String error, StoreException otherwise) {
        if (!(topology instanceof Cluster cluster)) {
            String problem = "Redis is a cluster. Give its nodes as spring.data.redis.cluster.nodes.";
            operation.completeExceptionally(new StoreException(problem, false, otherwise));
            return;
        }
        boolean wasAlone = operation.alone;
        operation.alone = true;
        // Sent with other keys, it may have been turned away for their sake.
        operation.importer = wasAlone && error.startsWith("ASK")
                ? cluster.resolve(Server.parse(error.substring(error.lastIndexOf(' ') + 1)))
                : null;
        long delay = error.startsWith("MOVED") || (wasAlone && operation.importer == null) ? 50 : 0;
        CompletableFuture.delayedExecutor(delay, MILLISECONDS, Runnable::run)
                .execute(() -> resend(operation, otherwise));
    }

    Reign begin(long graceEndsAt, long provedAt) {
        Reign reign = new Reign(settings.restartGrace(), graceEndsAt, provedAt);
        reigns.add(reign);
        return reign;
    }

    void end(Reign reign) {
        reign.end();
        listener.tenureChanged();
    }

    void onReached(Server server) {
        everReached = true;
        firstContact.complete(true);
        if (unreachableSince.remove(server) != null) {
            log.info("Redis at " + server + " is in reach again.");
        }
    }

    StoreException onUnreachable(Server server, Throwable cause) {
        long now = System.nanoTime();
        Long since = unreachableSince.putIfAbsent(server, now);
        // A failover or a quick restart is worth the wait. A wrong address or a stopped server gets a quick error.
        boolean hopeful = topology.confirmedAt(server).isPresent()
                || (everReached && (since == null || now - since < QUICK_RESTART.toNanos()));
        StoreException failure = Failures.of(server, cause, hopeful);
        firstContact.complete(false);
        topology.onUnusable(server);
        if (!closed && since == null) {
            log.warn(failure.getMessage());
        }
        return failure;
    }

    void warnOnce(String warning) {
        if (warnings.add(warning)) {
            log.warn(warning);
        }
    }

    /** Sends what has been submitted. */
    void drain() {
        drainDue.set(false);
        for (Operation<?> operation; !closed && (operation = inbox.poll()) != null; ) {
            operation.seal();
            operation.slot = keys.slotOf(operation.key);
            Server server = operation.importer != null ? operation.importer : topology.primaryOf(operation.slot);
            if (server == null) {
                operation.completeExceptionally(topology.problem());
            } else {
                primary(server).add(operation);
            }
        }
        primaries.values().forEach(Primary::flush);
    }

    private Primary primary(Server server) {
        return primaries.computeIfAbsent(server, key -> new Primary(this, key, everReached));
    }

    private void tick() {
        try {
            if (!closed) {
                followTopology();
                watchReigns();
            }
        } catch (RuntimeException e) {
            // A periodic task that throws is never run again.
            log.error("Keeping in touch with Redis failed.", e);
        }
    }

    private void followTopology() {
        topology.tick();
        Set<Server> current = topology.primaries();
        for (Server server : List.copyOf(primaries.keySet())) {
            if (!current.contains(server)) {
                unreachableSince.putIfAbsent(server, System.nanoTime()); // Keeps its end out of the log.
                primary(server).retire();
                primaries.remove(server);
            }
        }
        current.forEach(server -> primary(server).keepInTouch());
        if (current.isEmpty() && !firstContact.isDone() && !topology.problem().isPassing()) {
            log.warn("No lock can be taken: " + topology.problem().getMessage());
            firstContact.complete(false);
        }
    }

    private void watchReigns() {
        long now = System.nanoTime();
        for (Reign reign : reigns) {
            if (reign.tickAndLapse(now)) {
                listener.tenureChanged();
            }
        }
        reigns.removeIf(Reign::isOver);
    }

    private void failInbox() {
        for (Operation<?> operation; (operation = inbox.poll()) != null; ) {
            operation.completeExceptionally(StoreException.shuttingDown());
        }
    }
}
