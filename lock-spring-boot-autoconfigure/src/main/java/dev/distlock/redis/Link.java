package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulConnection;
import java.io.EOFException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection that is kept alive: it beats, is dropped when it falls silent, and is made anew at the next tick. It
 * belongs to the event loop.
 */
@SuppressWarnings("ReferenceEquality") // A late reply counts only if it came on the very connection that is current.
abstract class Link<C extends StatefulConnection<String, String>> {

    static final Duration TICK = Duration.ofMillis(100);

    /** How often a server is asked for what locks depend on. */
    static final Duration BEAT = Duration.ofMillis(250);

    /** Silence is counted in ticks rather than time, so that a pause of this JVM is not taken for the server's. */
    private static final int SILENT_TICKS = 10;

    final Executor loop;

    private final long beatInterval;
    private @Nullable C connection;
    private boolean connecting;
    private boolean up;
    private boolean beating;
    private boolean closed;
    private long beatAt;
    private int silence;

    Link(Executor loop, Duration beatInterval) {
        this.loop = loop;
        this.beatInterval = beatInterval.toNanos();
    }

    abstract CompletionStage<C> connect();

    /**
     * Asks the server how it is, and gives what to do with its answer, which is skipped if the connection has been
     * dropped since. A failure of either drops the connection.
     */
    abstract CompletionStage<Runnable> beat(C connection, long askedAt, boolean first);

    /** The first beat has been answered. */
    void onUp() {}

    /** The connection, or an attempt at one that began at {@code since}, has failed. */
    void onDown(Throwable cause, long since) {}

    /** Null unless it is up. */
    final @Nullable C connection() {
        return up ? connection : null;
    }

    /** Any reply shows that the server is there, even while a beat waits behind other work. */
    final void heard() {
        silence = 0;
    }

    final void tick() {
        C current = connection;
        if (current == null) {
            open();
        } else if (beating && ++silence > SILENT_TICKS) {
            drop(current, new TimeoutException("no reply for a second"));
        } else if (!beating && System.nanoTime() - beatAt >= beatInterval) {
            startBeat(current);
        }
    }

    final void drop(@Nullable C failed, Throwable cause) {
        if (failed != null && failed == connection) {
            connection = null;
            up = false;
            failed.closeAsync();
            onDown(cause, beatAt);
        }
    }

    final void close() {
        closed = true;
        drop(connection, new IllegalStateException("the connection is no longer needed"));
    }

    /** Makes a command that the server does not have, or does not allow us, into an answer of null. */
    static <T> CompletionStage<@Nullable T> unlessRefused(CompletionStage<T> reply) {
        return reply.<@Nullable T>thenApply(Function.identity())
                .exceptionallyCompose(failure -> isRefusal(failure)
                        ? CompletableFuture.completedFuture(null)
                        : CompletableFuture.failedFuture(failure));
    }

    static boolean isRefusal(Throwable failure) {
        return StoreException.unwrap(failure) instanceof RedisCommandExecutionException error
                && String.valueOf(error.getMessage()).matches("(?s)(NOPERM|ERR) (?!max number of clients).*");
    }

    private void open() {
        if (connecting || closed) {
            return;
        }
        connecting = true;
        long since = System.nanoTime();
        CompletableFuture.completedFuture(this)
                .thenCompose(Link::connect)
                .whenCompleteAsync(
                        (made, failure) -> {
                            connecting = false;
                            if (failure != null) {
                                onDown(StoreException.unwrap(failure), since);
                            } else if (closed) {
                                made.closeAsync();
                            } else {
                                adopt(made);
                            }
                        },
                        loop);
    }

    private void adopt(C made) {
        connection = made;
        made.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                loop.execute(() -> drop(made, new EOFException("the connection was closed")));
            }
        });
        startBeat(made);
    }

    private void startBeat(C current) {
        beating = true;
        silence = 0;
        beatAt = System.nanoTime();
        beat(current, beatAt, !up)
                .thenAcceptAsync(
                        answer -> {
                            if (current == connection) {
                                beating = false;
                                answer.run();
                                if (!up) {
                                    up = true;
                                    onUp();
                                }
                            }
                        },
                        loop)
                .whenCompleteAsync(
                        (done, failure) -> {
                            if (failure != null) {
                                drop(current, StoreException.unwrap(failure));
                            }
                        },
                        loop);
    }
}
