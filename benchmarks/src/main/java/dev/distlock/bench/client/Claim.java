package dev.distlock.bench.client;

import java.util.List;

/** What one cycle asks for: one or more numbered locks, and whether it only reads. */
public record Claim(String prefix, List<Integer> numbers, boolean reads) {

    /** For the kinds that take one lock. */
    String name() {
        return prefix + numbers.get(0);
    }

    List<String> names() {
        return numbers.stream().map(number -> prefix + number).toList();
    }
}
