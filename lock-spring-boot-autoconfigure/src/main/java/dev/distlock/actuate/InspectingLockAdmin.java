package dev.distlock.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.LockAdmin;
import dev.distlock.LockException;
import dev.distlock.LockPage;
import dev.distlock.LockRequest;
import dev.distlock.LockStatus;
import dev.distlock.core.Claim;
import dev.distlock.core.LockEngine;
import dev.distlock.core.Occupancy;
import dev.distlock.core.Replies;
import dev.distlock.core.Scan;
import dev.distlock.core.Who;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Puts the store's view of its locks into the terms of the public API. Thread-safe. */
public final class InspectingLockAdmin implements LockAdmin {

    private static final Log log = LogFactory.getLog(InspectingLockAdmin.class);

    /** A page ends once it has this many names, or has taken the most steps or time that it may. */
    private static final int ENOUGH_NAMES = 100;

    private static final int MOST_STEPS = 100;
    private static final long MOST_NANOS = Duration.ofSeconds(1).toNanos();

    private final LockEngine engine;

    public InspectingLockAdmin(LockEngine engine) {
        this.engine = engine;
    }

    @Override
    public Optional<LockStatus> inspect(String name) {
        return statusOf(name, Replies.await(engine.inspect(checked(name)), name));
    }

    @Override
    public LockPage list(String prefix, @Nullable String cursor) {
        Assert.notNull(prefix, "The prefix cannot be null. Give an empty one to list every lock.");
        NavigableSet<String> names = new TreeSet<>();
        String next = cursor == null ? null : decode(cursor);
        long start = System.nanoTime();
        int steps = 0;
        do {
            Scan step = Replies.await(engine.scan(prefix, next), prefix);
            step.names().stream()
                    .filter(name -> !name.startsWith(LockRequest.RESERVED_PREFIX))
                    .forEach(names::add);
            next = step.next();
        } while (next != null
                && names.size() < ENOUGH_NAMES
                && ++steps < MOST_STEPS
                && System.nanoTime() - start < MOST_NANOS);
        return new LockPage(locksAmong(names), next == null ? null : encode(next));
    }

    @Override
    public boolean forceRelease(String name, long fencingToken) {
        Occupancy before = Replies.await(engine.inspect(checked(name)), name);
        boolean found = Replies.await(engine.force(name, fencingToken), name);
        if (found) {
            String holder = before.holders().stream()
                    .filter(entry -> entry.token() == fencingToken)
                    .map(Occupancy.Entry::who)
                    .findFirst()
                    .orElse("its holder");
            // An exception's message is one line, whatever the names hold.
            log.warn(new LockException(
                            name, "is being released by force from " + holder + ", token " + fencingToken + ".")
                    .getMessage());
        }
        return found;
    }

    private List<LockStatus> locksAmong(NavigableSet<String> names) {
        Map<String, CompletableFuture<Occupancy>> asked = new LinkedHashMap<>();
        names.forEach(name -> asked.put(name, engine.inspect(name)));
        List<LockStatus> locks = new ArrayList<>();
        asked.forEach((name, reply) -> statusOf(name, Replies.await(reply, name))
                .filter(lock -> !isForeign(lock))
                .ifPresent(locks::add));
        return List.copyOf(locks);
    }

    private static boolean isForeign(LockStatus lock) {
        return lock.holders().stream().anyMatch(holder -> holder.fencingToken() == 0);
    }

    private static Optional<LockStatus> statusOf(String name, Occupancy lock) {
        if (lock.isVacant()) {
            return Optional.empty();
        }
        // Ages come from Redis's clock, and are counted back from ours, as this application's log is.
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        LockStatus.Kind kind = switch (lock.permits()) {
            case Claim.SHARED -> LockStatus.Kind.SHARED;
            case 1 -> LockStatus.Kind.EXCLUSIVE;
            default -> LockStatus.Kind.SEMAPHORE;
        };
        return Optional.of(new LockStatus(
                name,
                kind,
                lock.permits(),
                lock.holderCount(),
                lock.holders().stream()
                        .map(entry -> holderOf(entry, now))
                        .sorted(Comparator.comparing(LockStatus.Holder::since)
                                .thenComparingLong(LockStatus.Holder::fencingToken))
                        .toList(),
                lock.queue().stream().map(entry -> waiterOf(entry, now)).toList()));
    }

    private static LockStatus.Holder holderOf(Occupancy.Entry entry, Instant now) {
        Who who = Who.parse(entry.who());
        LockStatus.State state = switch (entry.mark()) {
            case NONE -> LockStatus.State.WORKING;
            case LEFT -> LockStatus.State.LEFT;
            case FORCED -> LockStatus.State.FORCED;
        };
        return new LockStatus.Holder(
                who.application(),
                who.host(),
                who.pid(),
                who.thread(),
                now.minusMillis(entry.ageMillis()),
                Duration.ofMillis(entry.leftMillis()),
                entry.token(),
                state);
    }

    private static LockStatus.Waiter waiterOf(Occupancy.Entry entry, Instant now) {
        Who who = Who.parse(entry.who());
        return new LockStatus.Waiter(
                who.application(), who.host(), who.pid(), who.thread(), now.minusMillis(entry.ageMillis()));
    }

    private static String checked(String name) {
        return LockRequest.of(name).getNames().get(0);
    }

    private static String encode(String position) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(position.getBytes(UTF_8));
    }

    @SuppressWarnings("UnusedException") // The decoder's message names no cure.
    private static String decode(String cursor) {
        try {
            return new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw Scan.badCursor();
        }
    }
}
