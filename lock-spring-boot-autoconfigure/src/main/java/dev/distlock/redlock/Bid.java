package dev.distlock.redlock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.distlock.core.Answer;
import dev.distlock.core.Claim;
import dev.distlock.core.LockStore;
import dev.distlock.core.Mailbox;
import dev.distlock.core.Timers;
import io.netty.util.Timeout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One claim's pursuit of a majority. It queues on every node, and their queues nearly always agree; where they do not,
 * the vote splits and it starts again. It changes only in its mailbox.
 */
final class Bid {

    /** After this many split votes, someone is taken to have the lock. */
    private static final int SPLITS_BEFORE_BUSY = 4;

    /** How long the news of a grant from too few nodes waits for the others. */
    private static final long MORE_NEWS = MILLISECONDS.toNanos(20);

    /** A slow node may be the one that it needs, so after this many split votes a bid waits for them all. */
    private static final int HASTY_SPLITS = 2;

    /** Most holds end sooner than this, and need no more than their majority. */
    private static final long MEND_AFTER = MILLISECONDS.toNanos(100);

    final Mailbox mailbox = new Mailbox();

    private final Quorum quorum;
    private final LockStore.Listener listener;
    final Claim claim;
    private final @Nullable Stake[] stakes;
    private int attempt;
    private int splits;
    private int news;
    private boolean released;

    /** The last round that was won, which the holder's lease rests on. */
    private @Nullable Round tenure;

    private @Nullable Timeout mending;

    Bid(Quorum quorum, LockStore.Listener listener, Claim claim) {
        this.quorum = quorum;
        this.listener = listener;
        this.claim = claim;
        this.stakes = new Stake[quorum.nodes.size()];
    }

    void acquire(long lease, int newAttempt, CompletableFuture<Answer> outcome) {
        attempt = newAttempt;
        news = 0;
        new Round(quorum, mailbox, splits < HASTY_SPLITS)
                .ask(node -> stake(node).acquire(lease, attempt), round -> {
                    if (round.isWon()) {
                        fence(round, lease, outcome);
                    } else {
                        concede(round, outcome);
                    }
                });
    }

    void renew(Claim current, long lease, long token, boolean retake, CompletableFuture<Answer> outcome) {
        new Round(quorum, mailbox, false).ask(node -> stake(node).renew(current, lease, token, retake), round -> {
            if (!round.answers(Answer.Forced.class).isEmpty()) {
                outcome.complete(new Answer.Forced());
            } else if (round.isWon()) {
                outcome.complete(restOn(round, lease, token));
            } else if (round.answers(Answer.Busy.class).size() > stakes.length - quorum.majority || isDisowned(round)) {
                outcome.complete(Answer.gone());
            } else {
                outcome.completeExceptionally(round.problem());
            }
        });
    }

    /** Done once a majority has let go. A node that does not answer is tried again in the background. */
    void release(long lastToken, long linger, CompletableFuture<Boolean> outcome) {
        released = true;
        tenure = null;
        Timers.cancel(mending);
        List<CompletableFuture<Boolean>> replies = new ArrayList<>(stakes.length);
        for (int node = 0; node < stakes.length; node++) {
            replies.add(end(node, lastToken, linger));
        }
        replies.forEach(reply -> reply.whenComplete((held, failure) -> {
            long confirmed = replies.stream()
                    .filter(one -> one.isDone() && !one.isCompletedExceptionally() && one.join())
                    .count();
            if (confirmed >= quorum.majority) {
                outcome.complete(true);
            } else if (replies.stream().allMatch(CompletableFuture::isDone)) {
                settle(replies, outcome);
            }
        }));
    }

    void hearNews() {
        int granted = attempt;
        if (++news == quorum.majority) {
            listener.granted(claim.id(), granted, 0);
        } else if (news == 1) {
            quorum.timers.after(
                    MORE_NEWS,
                    () -> mailbox.execute(() -> {
                        if (attempt == granted && news < quorum.majority) {
                            listener.granted(claim.id(), granted, 0);
                        }
                    }));
        }
    }

    /** With no majority either way, whether the lock was still held is as unknown as on a node that is down. */
    private void settle(List<CompletableFuture<Boolean>> replies, CompletableFuture<Boolean> outcome) {
        long possible = replies.stream()
                .filter(one -> one.isCompletedExceptionally() || one.join())
                .count();
        if (possible < quorum.majority) {
            outcome.complete(false);
        } else {
            CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
                    .whenComplete((done, failure) -> {
                        if (failure == null) {
                            outcome.complete(true);
                        } else {
                            outcome.completeExceptionally(failure);
                        }
                    });
        }
    }

    /** Writes the highest token back. Every later majority has a node of this one, and so starts above it. */
    private void fence(Round won, long lease, CompletableFuture<Answer> outcome) {
        long token = won.answers(Answer.Granted.class).stream()
                .mapToLong(Answer.Granted::token)
                .max()
                .orElseThrow();
        new Round(quorum, mailbox, false).ask(node -> stake(node).renew(claim, lease, token, false), round -> {
            if (round.isWon()) {
                outcome.complete(restOn(round, lease, token));
            } else {
                withdraw();
                outcome.completeExceptionally(round.problem());
            }
        });
    }

    /** Whether the nodes that have lost the lock, with no restart to excuse it, leave its tenure without a majority. */
    private boolean isDisowned(Round renewal) {
        Round current = tenure;
        if (current == null) {
            return false;
        }
        boolean amended = false;
        for (int node = 0; node < stakes.length; node++) {
            if (renewal.replyOf(node) instanceof Answer.Busy gone
                    && current.replyOf(node) instanceof Answer.Granted was
                    && !was.tenure().hasEnded()) {
                current.amend(node, gone);
                amended = true;
            }
        }
        return amended && !current.vouchesAt(System.nanoTime());
    }

    /** Spreads a lock to the nodes that lack it, so that it outlives the loss of any minority. */
    private void mend(Round round, long lease, long token) {
        for (int i = 0; i < stakes.length && round.equals(tenure); i++) {
            int node = i;
            if (!(round.replyOf(node) instanceof Answer.Granted) && quorum.twinOf(node) < 0) {
                stake(node)
                        .renew(claim, lease, token, true)
                        .thenAcceptAsync(answer -> round.amend(node, answer), mailbox);
            }
        }
    }

    private Answer restOn(Round round, long lease, long token) {
        Timers.cancel(mending);
        tenure = released ? null : round;
        mending = quorum.timers.after(MEND_AFTER, () -> mailbox.execute(() -> mend(round, lease, token)));
        long clearing = round.answers(Answer.Granted.class).stream()
                .filter(Answer.Granted::spareTokens)
                .count();
        return new Answer.Granted(token, clearing >= quorum.majority, round);
    }

    private void concede(Round round, CompletableFuture<Answer> outcome) {
        List<Answer.Busy> busy = round.answers(Answer.Busy.class);
        List<Answer.NotYet> young = round.answers(Answer.NotYet.class);
        boolean oneHolder = busy.stream().collect(groupingBy(Answer.Busy::holder, counting())).values().stream()
                .anyMatch(nodes -> nodes >= quorum.majority);
        if (oneHolder || (round.grants() == 0 && busy.size() >= quorum.majority)) {
            for (int node = 0; node < stakes.length; node++) {
                if (!(round.replyOf(node) instanceof Answer.Busy)) {
                    end(node, 0, 0);
                }
            }
            long retry = busy.stream().mapToLong(Answer.Busy::retryMillis).max().orElseThrow();
            outcome.complete(new Answer.Busy(busy.get(0).holder(), retry, null));
            return;
        }
        withdraw();
        if (round.grants() + young.size() >= quorum.majority
                || (!young.isEmpty() && busy.isEmpty() && !round.lacksQuorum())) {
            outcome.complete(new Answer.NotYet(
                    young.stream().mapToLong(Answer.NotYet::retryMillis).min().orElseThrow()));
        } else if (round.lacksQuorum() || busy.isEmpty()) {
            outcome.completeExceptionally(round.problem());
        } else {
            // A split vote may have left nobody with the lock, so it is not yet an answer.
            long jitter = 1 + ThreadLocalRandom.current().nextLong(10L << Math.min(++splits, 5));
            outcome.complete(
                    splits <= SPLITS_BEFORE_BUSY
                            ? new Answer.NotYet(jitter)
                            : new Answer.Busy(busy.get(0).holder(), jitter, null));
        }
    }

    private void withdraw() {
        for (int node = 0; node < stakes.length; node++) {
            end(node, 0, 0);
        }
    }

    private Stake stake(int node) {
        Stake stake = stakes[node];
        if (stake == null) {
            stake = new Stake(quorum.nodes.get(node), claim, quorum.ids.decrementAndGet());
            stakes[node] = stake;
            quorum.bidders.put(stake.id, this);
        }
        return stake;
    }

    private CompletableFuture<Boolean> end(int node, long lastToken, long linger) {
        Stake stake = stakes[node];
        if (stake == null) {
            return CompletableFuture.completedFuture(false);
        }
        stakes[node] = null;
        if (linger > 0) {
            // A minimum hold that is forced out must be heard of, or a node's restart would have it taken back.
            quorum.timers.after(MILLISECONDS.toNanos(linger), () -> quorum.bidders.remove(stake.id));
        } else {
            quorum.bidders.remove(stake.id);
        }
        return stake.end(lastToken, linger);
    }
}
