package dev.distlock;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which lock to take and on what terms. It is immutable, and valid once built: each method throws
 * {@link IllegalArgumentException} for what could never work.
 */
public final class LockRequest {

    /** Names that begin with this are the library's own, and are refused. */
    public static final String RESERVED_PREFIX = "~distlock:";

    static final String UNTAGGED = "untagged";

    private static final int MAX_NAME_BYTES = 4096;
    private static final int MAX_NAMES = 10_000;

    private final List<String> names;
    private final List<LockOptions> options;
    private final String tag;

    private LockRequest(List<String> names, List<LockOptions> options, String tag) {
        this.tag = tag;
        if (names.isEmpty() || names.size() > MAX_NAMES) {
            throw new IllegalArgumentException(
                    "A call takes from 1 to 10,000 locks, and this one asks for " + names.size()
                            + (names.isEmpty()
                                    ? ". Skip the call when there is nothing to lock."
                                    : ". Split it, or lock what they share."));
        }
        this.names = names;
        this.options = options;
    }

    /** The exclusive lock of this name: any text of up to 4 KB that is not blank. */
    public static LockRequest of(String name) {
        return new LockRequest(List.of(checked(name)), List.of(LockOptions.DEFAULT), UNTAGGED);
    }

    /** The locks of up to 10,000 distinct names, all or none. Calls that share some never deadlock, in any order. */
    public static LockRequest of(Collection<String> names) {
        List<String> distinct =
                names.stream().map(LockRequest::checked).distinct().sorted().toList();
        return new LockRequest(distinct, Collections.nCopies(distinct.size(), LockOptions.DEFAULT), UNTAGGED);
    }

    /**
     * The locks of both requests, all or none, each on its own terms. A name that is in both is taken once, with this
     * request's wait, lease and tag, and the stricter of their other terms.
     */
    public LockRequest and(LockRequest other) {
        SortedMap<String, LockOptions> all = new TreeMap<>();
        for (LockRequest request : List.of(this, other)) {
            for (int i = 0; i < request.names.size(); i++) {
                all.merge(request.names.get(i), request.options.get(i), LockRequest::stronger);
            }
        }
        return new LockRequest(List.copyOf(all.keySet()), List.copyOf(all.values()), tag);
    }

    /** How long to wait, for all the names together. Zero tries once. */
    public LockRequest waitTime(Duration time) {
        return with(o -> new LockOptions(
                time, o.leaseTime(), o.minHoldTime(), o.maxHoldTime(), o.fair(), o.mode(), o.permits()));
    }

    /** How long the lock outlives a dead holder: at least 100 ms. A live holder renews it every third of this. */
    public LockRequest leaseTime(Duration time) {
        return with(o ->
                new LockOptions(o.waitTime(), time, o.minHoldTime(), o.maxHoldTime(), o.fair(), o.mode(), o.permits()));
    }

    /** Keeps the lock taken for this long even if it is released sooner. The holder does not wait for that. */
    public LockRequest minHoldTime(Duration time) {
        return with(o ->
                new LockOptions(o.waitTime(), o.leaseTime(), time, o.maxHoldTime(), o.fair(), o.mode(), o.permits()));
    }

    /** Stops renewal, so that the holder loses the lock after this long. */
    public LockRequest maxHoldTime(Duration time) {
        return with(o ->
                new LockOptions(o.waitTime(), o.leaseTime(), o.minHoldTime(), time, o.fair(), o.mode(), o.permits()));
    }

    /** Grants the lock in strict order of arrival across all processes, with no local hand-off. */
    public LockRequest fair() {
        return with(o -> new LockOptions(
                o.waitTime(), o.leaseTime(), o.minHoldTime(), o.maxHoldTime(), true, o.mode(), o.permits()));
    }

    /** Takes the read side: beside other readers, but not beside a writer. */
    public LockRequest shared() {
        return with(o -> new LockOptions(
                o.waitTime(), o.leaseTime(), o.minHoldTime(), o.maxHoldTime(), o.fair(), LockMode.SHARED, o.permits()));
    }

    /** Lets this many hold the name at once. Every caller must give the same number. */
    public LockRequest permits(int permits) {
        return with(o -> new LockOptions(
                o.waitTime(), o.leaseTime(), o.minHoldTime(), o.maxHoldTime(), o.fair(), o.mode(), permits));
    }

    /** What meters and traces call it, as they do an annotation by its name. Use a constant, never a key. */
    public LockRequest tag(String constant) {
        return new LockRequest(names, options, checked(constant));
    }

    public String getTag() {
        return tag;
    }

    /** Distinct, and sorted into the one order in which all processes take them. */
    public List<String> getNames() {
        return names;
    }

    /** The terms for each of {@link #getNames()}. */
    public List<LockOptions> getOptions() {
        return options;
    }

    private LockRequest with(UnaryOperator<LockOptions> change) {
        return new LockRequest(
                names,
                options.size() == 1
                        ? List.of(change.apply(options.get(0)))
                        : options.stream().map(change).toList(),
                tag);
    }

    private static LockOptions stronger(LockOptions first, LockOptions second) {
        if (first.permits() != second.permits()) {
            throw new IllegalArgumentException("One name is asked for with permits = " + first.permits()
                    + " and with permits = " + second.permits() + ". Use one number for it.");
        }
        return new LockOptions(
                first.waitTime(),
                first.leaseTime(),
                Collections.max(List.of(first.minHoldTime(), second.minHoldTime())),
                Stream.of(first, second)
                        .flatMap(o -> Stream.ofNullable(o.maxHoldTime()))
                        .min(Duration::compareTo)
                        .orElse(null),
                first.fair() || second.fair(),
                first.mode() == second.mode() ? first.mode() : LockMode.EXCLUSIVE,
                first.permits());
    }

    static String checked(@Nullable String name) {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException(
                    "A lock's name cannot be null or blank. Give the text that identifies what it guards.");
        }
        // A char takes three bytes at most, so most names need no encoding to pass.
        if (name.length() > MAX_NAME_BYTES
                || (name.length() * 3 > MAX_NAME_BYTES
                        && name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES)) {
            throw new IllegalArgumentException("A lock's name cannot be over 4 KB. Use an id, or a hash of the text.");
        }
        if (name.startsWith(RESERVED_PREFIX)) {
            throw new IllegalArgumentException("Names that begin with '" + RESERVED_PREFIX
                    + "' are the library's own. Put a name before the key.");
        }
        return name;
    }
}
