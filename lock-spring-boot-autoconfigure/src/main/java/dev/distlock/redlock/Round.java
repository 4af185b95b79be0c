package dev.distlock.redlock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.distlock.core.Answer;
import dev.distlock.core.StoreException;
import dev.distlock.core.Tenure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One question to all nodes at once, which ends as soon as its outcome is known. A round that was won is also the
 * tenure of its grant, which holds while a majority of those that granted it vouch for it; late grants count too.
 *
 * <p>It belongs to its bid's mailbox, but any thread may ask the tenure.
 */
final class Round implements Tenure {

    /** How long a claim that is not winning waits for the rest, once a majority has answered. */
    private static final long STRAGGLER = MILLISECONDS.toNanos(50);

    private final Quorum quorum;
    private final Executor mailbox;
    private final boolean hasty;
    private final AtomicReferenceArray<@Nullable Object> replies;
    private final List<StoreException> failures = new ArrayList<>(0);
    private @Nullable Consumer<Round> onEnd;
    private int answers;
    private int grants;

    /** A hasty round would rather be lost than wait for a slow node. */
    Round(Quorum quorum, Executor mailbox, boolean hasty) {
        this.quorum = quorum;
        this.mailbox = mailbox;
        this.hasty = hasty;
        this.replies = new AtomicReferenceArray<>(quorum.nodes.size());
    }

    void ask(IntFunction<CompletableFuture<Answer>> question, Consumer<Round> then) {
        onEnd = then;
        for (int i = 0; i < replies.length(); i++) {
            int node = i;
            question.apply(node).whenComplete((answer, failure) -> mailbox.execute(() -> hear(node, answer, failure)));
        }
    }

    boolean isWon() {
        return grants >= quorum.majority;
    }

    /** Whether so many nodes have failed that the others cannot be a majority. */
    boolean lacksQuorum() {
        return failures.size() > replies.length() - quorum.majority;
    }

    int grants() {
        return grants;
    }

    @Nullable
    Object replyOf(int node) {
        return replies.get(node);
    }

    <T extends Answer> List<T> answers(Class<T> kind) {
        List<T> found = new ArrayList<>(replies.length());
        for (int i = 0; i < replies.length(); i++) {
            Object reply = replies.get(i);
            if (kind.isInstance(reply)) {
                found.add(kind.cast(reply));
            }
        }
        return found;
    }

    /** Changes what a node is taken to have said, for the tenure alone. */
    void amend(int node, Answer answer) {
        replies.set(node, answer);
    }

    StoreException problem() {
        StoreException first = failures.isEmpty() ? null : failures.get(0);
        return new StoreException(
                "fewer than " + quorum.majority + " of the " + replies.length()
                        + " distributed-lock.redlock.nodes agreed. "
                        + (first == null ? "Try again shortly." : first.getMessage()),
                !lacksQuorum() || failures.stream().anyMatch(StoreException::isPassing),
                first);
    }

    @Override
    public boolean vouchesAt(long nanoTime) {
        return granting(tenure -> tenure.vouchesAt(nanoTime)) >= quorum.majority;
    }

    @Override
    public boolean hasEnded() {
        return granting(Tenure::hasEnded) > 0;
    }

    private int granting(Predicate<Tenure> test) {
        int count = 0;
        for (int i = 0; i < replies.length(); i++) {
            if (replies.get(i) instanceof Answer.Granted grant && test.test(grant.tenure())) {
                count++;
            }
        }
        return count;
    }

    private void hear(int node, Answer answer, @Nullable Throwable failure) {
        quorum.nodes.get(node).suspect = failure != null;
        int twin = quorum.twinOf(node);
        if (failure != null || twin >= 0) {
            StoreException problem = failure != null
                    ? StoreException.of(failure)
                    : new StoreException(RedlockStore.sameServer(twin, node), false, null);
            replies.set(node, problem);
            failures.add(problem);
        } else {
            replies.set(node, answer);
            answers++;
            grants += answer instanceof Answer.Granted ? 1 : 0;
        }
        boolean cutShort = hasty && answers >= quorum.majority;
        if (isWon() || lacksQuorum() || !isAwaiting(other -> !cutShort || !other.suspect)) {
            end();
        } else if (cutShort) {
            quorum.timers.after(STRAGGLER, () -> mailbox.execute(this::giveUpOnStragglers));
        }
    }

    private boolean isAwaiting(Predicate<Node> worthIt) {
        for (int i = 0; i < replies.length(); i++) {
            if (replies.get(i) == null && worthIt.test(quorum.nodes.get(i))) {
                return true;
            }
        }
        return false;
    }

    private void giveUpOnStragglers() {
        for (int i = 0; i < replies.length(); i++) {
            if (replies.get(i) == null) {
                quorum.nodes.get(i).suspect = true;
            }
        }
        end();
    }

    private void end() {
        Consumer<Round> then = onEnd;
        onEnd = null;
        if (then != null) {
            then.accept(this);
        }
    }
}
