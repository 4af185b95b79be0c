package dev.distlock.soak.history;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A broken promise, by its number in {@code docs/guarantees.md}, and the holds that prove it. */
public record Violation(int promise, String what, List<Hold> evidence) {

    @Override
    public String toString() {
        return "Promise " + promise + ": " + what
                + evidence.stream().map(hold -> "\n    " + hold).collect(joining());
    }
}
