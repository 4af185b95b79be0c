package dev.distlock.aop;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** Gathers mistakes, so that one failed start shows them all. */
final class Findings {

    private final SortedSet<String> lines = new TreeSet<>();

    void add(Object place, String problem) {
        lines.add(place + ": " + problem);
    }

    /** Makes a finding of the check's {@link IllegalArgumentException}. */
    void check(Object place, Runnable check) {
        try {
            check.run();
        } catch (IllegalArgumentException e) {
            add(place, String.valueOf(e.getMessage()));
        }
    }

    void gather(Runnable check) {
        try {
            check.run();
        } catch (InvalidLockAnnotationException e) {
            lines.addAll(e.findings());
        }
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    void throwIfAny() {
        if (!lines.isEmpty()) {
            throw new InvalidLockAnnotationException(List.copyOf(lines));
        }
    }
}
