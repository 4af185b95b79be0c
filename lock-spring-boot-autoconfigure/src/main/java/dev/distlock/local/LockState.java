package dev.distlock.local;

import dev.distlock.core.Answer;
import dev.distlock.core.Claim;
import dev.distlock.core.LockStore;
import dev.distlock.core.Occupancy;
import dev.distlock.core.Tenure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One name's holders and queue, by the same rules as the script in Redis. Times are milliseconds, and the caller gives
 * the clock. Not thread-safe.
 *
 * @param <K> what identifies a claim
 */
final class LockState<K> {

    /** A token of -1 is for a holder that is being forced out. */
    interface News<K> {
        void granted(K claim, int attempt, long token);
    }

    private record Holder(long expiry, long token, long since, String who, Occupancy.Mark mark) {
        Holder marked(Occupancy.Mark other) {
            return new Holder(expiry, token, since, who, other);
        }
    }

    private record Place(long expiry, int permits, long lease, int attempt, long since, String who) {}

    private final Map<K, Holder> holders = new LinkedHashMap<>();
    private final Map<K, Place> queue = new LinkedHashMap<>();
    private final LongSupplier tokens;
    private final News<K> news;

    /** What the holders asked for. */
    private int permits;

    /** No holder expires before this. */
    private long soonest = Long.MAX_VALUE;

    /** What a holder has left in the lock's place, until {@link #settledUntil}. */
    private String record = "";

    private long settledUntil = Long.MIN_VALUE;

    LockState(LongSupplier tokens, News<K> news) {
        this.tokens = tokens;
        this.news = news;
    }

    Answer acquire(K claim, int asked, long lease, int attempt, String who, long now) {
        if (settledUntil > now) {
            return new Answer.Settled(record);
        }
        expire(now);
        admit(claim, now);
        if (holders.containsKey(claim)) {
            return hold(claim, now + lease, tokens.getAsLong(), who, now);
        }
        if (!holders.isEmpty() && Math.max(permits, 1) != Math.max(asked, 1)) {
            return new Answer.Mismatch(Math.max(permits, 1));
        }
        if ((queue.isEmpty() || head().equals(claim)) && fits(asked)) {
            queue.remove(claim);
            permits = asked;
            Answer grant = hold(claim, now + lease, tokens.getAsLong(), who, now);
            admit(null, now);
            return grant;
        }
        if (attempt != LockStore.ONCE) {
            Place earlier = queue.get(claim);
            long since = earlier == null ? now : earlier.since();
            queue.put(claim, new Place(now + LockStore.PLACE.toMillis(), asked, lease, attempt, since, who));
        }
        String blocker = holders.values().iterator().next().who() + (holders.size() > 1 ? " and others" : "");
        return new Answer.Busy(blocker, soonest - now + 1, Tenure.ENDLESS);
    }

    Answer renew(K claim, long lease, long token, String who, long now) {
        expire(now);
        Holder holder = holders.get(claim);
        if (holder == null) {
            return Answer.gone();
        }
        if (holder.mark() == Occupancy.Mark.FORCED) {
            if (holder.token() == token) {
                return new Answer.Forced();
            }
            holders.put(claim, holder.marked(Occupancy.Mark.NONE));
        }
        return hold(claim, now + lease, token, who, now);
    }

    boolean release(K claim, long linger, long now) {
        if (!holders.containsKey(claim) && queue.remove(claim) == null) {
            return false;
        }
        expire(now);
        Holder holder = holders.remove(claim);
        if (holder != null && linger > 0 && holder.mark() != Occupancy.Mark.FORCED) {
            holders.put(claim, holder.marked(Occupancy.Mark.LEFT));
            hold(claim, now + linger, holder.token(), holder.who(), holder.since());
            if (!queue.isEmpty()) {
                // It would sleep past the new expiry.
                news.granted(head(), 0, 0);
            }
        }
        admit(null, now);
        return holder != null;
    }

    boolean settle(K claim, String text, long keep, long now) {
        if (settledUntil > now) {
            return false;
        }
        expire(now);
        boolean held = holders.containsKey(claim);
        queue.keySet().forEach(waiter -> news.granted(waiter, 0, 0));
        holders.clear();
        queue.clear();
        record = text;
        settledUntil = now + keep;
        return held;
    }

    boolean force(long token, long now) {
        expire(now);
        for (Map.Entry<K, Holder> entry : holders.entrySet()) {
            Holder holder = entry.getValue();
            if (holder.token() == token) {
                news.granted(entry.getKey(), 0, -1);
                if (holder.mark() == Occupancy.Mark.LEFT) {
                    return release(entry.getKey(), 0, now);
                }
                entry.setValue(holder.marked(Occupancy.Mark.FORCED));
                return true;
            }
        }
        return false;
    }

    Occupancy inspect(long now) {
        expire(now);
        Stream<Occupancy.Entry> holding = holders.values().stream()
                .map(holder -> new Occupancy.Entry(
                        holder.who(), now - holder.since(), holder.expiry() - now, holder.token(), holder.mark()));
        Stream<Occupancy.Entry> waiting = queue.values().stream()
                .map(place -> new Occupancy.Entry(
                        place.who(), now - place.since(), place.expiry() - now, 0, Occupancy.Mark.NONE));
        return new Occupancy(
                holders.isEmpty() ? 1 : permits,
                holders.size(),
                holding.limit(Occupancy.MOST_LISTED).toList(),
                waiting.filter(entry -> entry.leftMillis() > 0)
                        .limit(Occupancy.MOST_LISTED)
                        .toList());
    }

    int waiting() {
        return queue.size();
    }

    /** Whether nothing in it is live any more. */
    boolean isVacant(long now) {
        expire(now);
        return settledUntil <= now
                && holders.isEmpty()
                && queue.values().stream().allMatch(place -> place.expiry() <= now);
    }

    /** Grants the head of the queue for as long as it fits, but leaves the asking claim to take its own turn. */
    private void admit(@Nullable K asking, long now) {
        while (!queue.isEmpty() && !head().equals(asking) && (holders.isEmpty() || permits != 1)) {
            K claim = head();
            Place place = queue.values().iterator().next();
            boolean alive = place.expiry() > now;
            if (alive && !fits(place.permits())) {
                return;
            }
            queue.remove(claim);
            if (alive) {
                long token = tokens.getAsLong();
                permits = place.permits();
                hold(claim, Math.min(place.expiry(), now + place.lease()), token, place.who(), now);
                news.granted(claim, place.attempt(), token);
            }
        }
    }

    private Answer hold(K claim, long expiry, long token, String who, long since) {
        Holder earlier = holders.get(claim);
        holders.put(
                claim,
                new Holder(
                        expiry,
                        token,
                        earlier == null ? since : earlier.since(),
                        who,
                        earlier == null ? Occupancy.Mark.NONE : earlier.mark()));
        soonest = Math.min(soonest, expiry);
        return new Answer.Granted(token, true, Tenure.ENDLESS);
    }

    private void expire(long now) {
        if (soonest <= now) {
            holders.values().removeIf(holder -> holder.expiry() <= now);
            soonest = holders.values().stream().mapToLong(Holder::expiry).min().orElse(Long.MAX_VALUE);
        }
    }

    private boolean fits(int asked) {
        return holders.isEmpty() || (asked == permits && (asked == Claim.SHARED || holders.size() < asked));
    }

    private K head() {
        return queue.keySet().iterator().next();
    }
}
