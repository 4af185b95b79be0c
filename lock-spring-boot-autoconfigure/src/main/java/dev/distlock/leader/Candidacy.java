package dev.distlock.leader;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.distlock.LeaderListener;
import dev.distlock.Leadership;
import dev.distlock.LockException;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lock, serves a term, releases it, and begins again. One thread of its own does all that and calls the
 * listener, which is what keeps the callbacks in order and the release behind them. Other threads only cancel the
 * future that it waits for. Fields that change are written under the monitor, which is never held over a wait.
 */
final class Candidacy implements Leadership {

    /** @param over done from the moment that the lease is lost or the candidate withdraws */
    private record Term(LockHandle lock, CompletableFuture<Boolean> over) {}

    private record Runner(Thread thread, CompletableFuture<Boolean> ended) {
        boolean isThisThread() {
            return thread.equals(Thread.currentThread());
        }
    }

    private static final Log log = LogFactory.getLog(Candidacy.class);
    private static final long SHORTEST_PAUSE = MILLISECONDS.toNanos(100);
    private static final long LONGEST_PAUSE = SECONDS.toNanos(5);
    private static final long HANDOVER_WAIT = SECONDS.toNanos(10);
    private static final AtomicLong THREADS = new AtomicLong();

    private final String name;
    private final LockTemplate locks;
    private final LockRequest request;
    private final LeaderListener listener;
    private final boolean interrupts;
    private final Consumer<Candidacy> onGone;

    private boolean standing;
    private boolean closed;
    private @Nullable Runner runner;
    private @Nullable Future<?> awaited;

    /** The term whose {@code elected} is running. */
    private @Nullable Term opening;

    private volatile @Nullable Term term;

    Candidacy(
            String name,
            LockTemplate locks,
            LockRequest request,
            LeaderListener listener,
            boolean interrupts,
            Consumer<Candidacy> onGone) {
        this.name = name;
        this.locks = locks;
        this.request = request;
        this.listener = listener;
        this.interrupts = interrupts;
        this.onGone = onGone;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public OptionalLong fencingToken() {
        Term present = term;
        return present != null && !present.over().isDone() && present.lock().isHeld()
                ? OptionalLong.of(present.lock().fencingToken())
                : OptionalLong.empty();
    }

    @Override
    public void close() {
        Runner last;
        synchronized (this) {
            closed = true;
            withdraw();
            last = runner;
        }
        if (last == null) {
            onGone.accept(this);
        } else {
            last.ended().thenRun(() -> onGone.accept(this));
            awaitWithdrawal(System.nanoTime());
        }
    }

    synchronized void stand() {
        standing = !closed;
        if (standing && runner == null) {
            // It inherits no thread-local, so nothing of the joining request or its user lives on in the leader.
            Thread thread = new Thread(null, this::run, "distlock-leader-" + THREADS.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.start();
            runner = new Runner(thread, new CompletableFuture<>());
        }
    }

    synchronized void withdraw() {
        standing = false;
        if (awaited != null) {
            awaited.cancel(false);
        }
    }

    /** Gives up in the end, since a callback may be stuck, or be waiting for this very thread. */
    void awaitWithdrawal(long since) {
        Runner last;
        synchronized (this) {
            last = runner;
        }
        if (last == null || last.isThisThread()) {
            return;
        }
        long left = since + HANDOVER_WAIT - System.nanoTime();
        if (!last.ended().copy().completeOnTimeout(false, left, NANOSECONDS).join()) {
            log.warn(about("is not handed over yet, because its leader's listener is still running after 10s. "
                    + "Make elected return once isLeader() is false, and revoked soon after."));
        }
    }

    private void run() {
        long pause = SHORTEST_PAUSE;
        while (goesOn()) {
            try {
                pause = contend() ? SHORTEST_PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
                cancellable(new CompletableFuture<Boolean>().completeOnTimeout(true, pause, NANOSECONDS))
                        .join();
            } catch (CancellationException withdrawn) {
                pause = SHORTEST_PAUSE;
            }
        }
    }

    private boolean goesOn() {
        Runner last;
        synchronized (this) {
            if (standing) {
                return true;
            }
            last = Objects.requireNonNull(runner);
            runner = null;
        }
        last.ended().complete(true);
        return false;
    }

    /** Waits for one term and serves it. Says whether that went without a failure. */
    private boolean contend() {
        LockHandle lock;
        try {
            lock = cancellable(locks.acquireAsync(request)).join();
        } catch (CompletionException failure) {
            log.warn(about("has a candidate that cannot stand, and will try again. ") + failure.getCause());
            return false;
        }
        try {
            return serve(new Term(lock, cancellable(new CompletableFuture<>())));
        } finally {
            // The engine logs a loss or a failed release, and the listener has been revoked either way.
            lock.closeAsync().exceptionally(lost -> null).join();
        }
    }

    private boolean serve(Term next) {
        next.lock().onLost(() -> next.over().complete(true));
        CompletableFuture<?> over = next.over().exceptionally(withdrawn -> true).thenRun(() -> interrupt(next));
        if (!open(next)) {
            return true;
        }
        boolean sound = callElected(next);
        if (sound) {
            over.join();
        }
        term = null;
        // An interrupt that was meant for elected must not cut revoked short.
        Thread.interrupted();
        try {
            listener.revoked(this);
        } catch (Throwable thrown) {
            log.error(about("is given up, though its leader's listener failed in revoked."), thrown);
        }
        return sound;
    }

    private synchronized boolean open(Term next) {
        if (next.over().isDone() || !next.lock().isHeld()) {
            return false;
        }
        Thread.interrupted();
        opening = next;
        term = next;
        return true;
    }

    private boolean callElected(Term next) {
        try {
            listener.elected(this, next.lock().fencingToken());
            return true;
        } catch (Throwable thrown) {
            boolean asked =
                    thrown instanceof InterruptedException && next.over().isDone();
            if (!asked) {
                log.error(about("is given up, because its leader's listener failed in elected."), thrown);
            }
            return asked;
        } finally {
            synchronized (this) {
                opening = null;
            }
        }
    }

    /** An {@code elected} that closes its own candidacy needs no telling. */
    private synchronized void interrupt(Term ended) {
        if (interrupts && ended.equals(opening) && runner != null && !runner.isThisThread()) {
            runner.thread().interrupt();
        }
    }

    /** Makes this the future that a withdrawal cancels, even one that has come already. */
    private synchronized <T> CompletableFuture<T> cancellable(CompletableFuture<T> future) {
        awaited = future;
        if (!standing) {
            future.cancel(false);
        }
        return future;
    }

    private String about(String news) {
        return String.valueOf(new LockException(request.getNames().get(0), news).getMessage());
    }
}
