package dev.distlock.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A loopback TCP relay that can be slow or faulty. One thread owns all connections and all state; the public methods
 * hand it a change from any thread, and return once that is in force.
 */
public final class Relay implements AutoCloseable {

    private static final InetAddress HOST = InetAddress.getLoopbackAddress();
    private static final long MILLISECOND = 1_000_000;
    /** The longest that sockets go unwatched while a delivery is too near for {@code select}. */
    private static final long NAP = 100_000;
    /** Linux ends a sleep about this much late. */
    private static final long TIMER_SLACK = 50_000;

    private final Selector selector = Selector.open();
    private final ServerSocketChannel listener = listen();
    private final int port = listener.socket().getLocalPort();
    private final Queue<Runnable> changes = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final List<Link> links = new ArrayList<>();
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(64 * 1024);
    private InetSocketAddress target;
    private long oneWayNanos;
    private boolean silent;
    private boolean droppingReplies;
    private boolean closed;

    private Relay(int targetPort) throws IOException {
        target = new InetSocketAddress(HOST, targetPort);
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    /** Starts a relay to a port on loopback. */
    public static Relay to(int port) {
        try {
            Relay relay = new Relay(port);
            Thread thread = new Thread(relay::run, "relay-" + relay.port);
            thread.setDaemon(true);
            thread.start();
            return relay;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    /** Adds half of this to each direction. */
    public void delay(Duration roundTrip) {
        apply(() -> oneWayNanos = roundTrip.toNanos() / 2);
    }

    /** Holds back everything, on old connections and new, until {@link #heal()} delivers it. */
    public void silence() {
        apply(() -> silent = true);
    }

    /** Lets requests through and throws replies away, until {@link #heal()}. */
    public void dropReplies() {
        apply(() -> droppingReplies = true);
    }

    /** Makes the existing connections dead for good, with no word to either end. New ones work. */
    public void blackhole() {
        apply(() -> links.forEach(Link::blackhole));
    }

    /** Holds back what is sent on the existing connections, until {@link #heal()} delivers it. New ones work. */
    public void stall() {
        apply(() -> links.forEach(link -> link.setStalled(true)));
    }

    /** Resets the existing connections, and leads new ones to another port. */
    public void redirect(int targetPort) {
        apply(() -> {
            target = new InetSocketAddress(HOST, targetPort);
            resetLinks();
        });
    }

    /** Resets the existing connections. New ones work. */
    public void cut() {
        apply(this::resetLinks);
    }

    /** Ends {@link #silence()}, {@link #stall()} and {@link #dropReplies()}. A delay stays. */
    public void heal() {
        apply(() -> {
            silent = false;
            droppingReplies = false;
            links.forEach(link -> link.setStalled(false));
        });
    }

    @Override
    public void close() {
        apply(() -> closed = true);
        stopped.join();
    }

    static ServerSocketChannel listen() throws IOException {
        return ServerSocketChannel.open().bind(new InetSocketAddress(HOST, 0), 1024);
    }

    private void apply(Runnable change) {
        CompletableFuture<Void> applied = CompletableFuture.runAsync(change, changes::add);
        selector.wakeup();
        CompletableFuture.anyOf(applied, stopped).join();
    }

    private void run() {
        try (selector;
                listener) {
            while (!closed) {
                awaitTraffic(silent ? Pipe.NOTHING_DUE : deliver());
                for (Runnable change = changes.poll(); change != null; change = changes.poll()) {
                    change.run();
                }
            }
            resetLinks();
        } catch (IOException | RuntimeException e) {
            stopped.completeExceptionally(e);
        }
        stopped.complete(null);
    }

    private long deliver() {
        long now = System.nanoTime() + TIMER_SLACK;
        long untilNext = Pipe.NOTHING_DUE;
        for (Link link : links) {
            untilNext = Math.min(untilNext, link.deliver(now));
        }
        links.removeIf(Link::closeIfFinished);
        return untilNext;
    }

    /** {@code select} counts in whole milliseconds, so the last stretch is slept in naps. */
    private void awaitTraffic(long nanos) throws IOException {
        if (nanos == Pipe.NOTHING_DUE) {
            selector.select(this::onReady);
        } else if (nanos >= 2 * MILLISECOND) {
            selector.select(this::onReady, TimeUnit.NANOSECONDS.toMillis(nanos) - 1);
        } else if (selector.selectNow(this::onReady) == 0) {
            LockSupport.parkNanos(Math.min(nanos, NAP));
        }
    }

    private void onReady(SelectionKey key) {
        if (key.attachment() instanceof Link link) {
            link.onReady(key, scratch, System.nanoTime() + oneWayNanos, droppingReplies);
            return;
        }
        try {
            for (SocketChannel client = listener.accept(); client != null; client = listener.accept()) {
                links.add(new Link(client, target, selector));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void resetLinks() {
        links.forEach(link -> link.close(true));
        links.clear();
    }
}
