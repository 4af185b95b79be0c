package dev.distlock.aop;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the name of a {@code distributed-lock.locks.<name>.*} property says.
 *
 * <p>Binding these as a map would lose some in silence: Boot splits a key at its dots, drops its colons, and reads an
 * environment variable in lower case with no dashes.
 *
 * @param lock the lock's name if it stood in brackets, or else just its letters and digits in lower case
 */
record OverrideProperty(String lock, boolean exact, Term term) {

    static final String PREFIX = "distributed-lock.locks";

    static final String BRACKETS = "Put the lock's exact name in brackets: " + PREFIX + "[my.name].wait-time. "
            + "In YAML, quote the brackets; in a .properties file, put a backslash before a colon or a space.";

    // An environment variable's underscores have become dots.
    private static final Pattern OURS = Pattern.compile("distributed[-.]?lock\\.locks([.\\[].*)", Pattern.DOTALL);
    private static final Pattern PARTS = Pattern.compile(
            "(?:\\[(?<exact>.+)]|(?<loose>.*))\\.(?<term>(?:wait|lease|(?:min|max)[-.]?hold)[-.]?time|fair|permits)",
            Pattern.DOTALL);

    /** Reads a name in Boot's canonical form. Empty for any other property, and throws for a misspelt one of these. */
    static Optional<OverrideProperty> parse(String property) {
        Matcher ours = OURS.matcher(property);
        if (!ours.matches()) {
            return Optional.empty();
        }
        Matcher parts = PARTS.matcher(ours.group(1));
        if (!parts.matches()) {
            throw new IllegalArgumentException("It ends in none of wait-time, lease-time, min-hold-time, "
                    + "max-hold-time, fair and permits. Correct the spelling, unless the name was cut short. "
                    + BRACKETS);
        }
        boolean exact = parts.group("exact") != null;
        String lock = exact ? parts.group("exact") : loosely(parts.group("loose"));
        if (lock.isEmpty()) {
            throw new IllegalArgumentException(
                    "It names no lock, as only a-z and 0-9 count outside brackets. " + BRACKETS);
        }
        return Arrays.stream(Term.values())
                .filter(term -> loosely(term.attribute).equals(loosely(parts.group("term"))))
                .findFirst()
                .map(term -> new OverrideProperty(lock, exact, term));
    }

    boolean isFor(String name) {
        return lock.equals(exact ? name : loosely(name));
    }

    private static String loosely(String name) {
        return name.replaceAll("[^A-Za-z0-9]", "").toLowerCase(Locale.ROOT);
    }
}
