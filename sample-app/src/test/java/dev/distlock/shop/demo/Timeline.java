package dev.distlock.shop.demo;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** What was seen during one trial, in milliseconds from its start. Any thread may use it. */
final class Timeline {

    static final int SAMPLE_MILLIS = 25;

    /** That a shop holds the lock, waits for it, or is out of action. */
    record Fact(String shop, String state) {}

    record Span(String shop, String state, long from, long to) {}

    record Note(long at, String shop, String tone, String text) {}

    record View(String lock, long millis, int sampleMillis, List<Span> spans, List<Note> notes) {}

    final String lock;
    private final List<Span> ended = new ArrayList<>();
    private final Map<Fact, Long> since = new HashMap<>();
    private final List<Note> notes = new ArrayList<>();
    private long start;
    private long sampled;

    Timeline(String lock) {
        this.lock = lock;
    }

    synchronized void begin() {
        start = System.nanoTime();
    }

    /** Takes all that is true now. */
    synchronized void sample(Set<Fact> facts) {
        sampled = now();
        since.keySet().stream()
                .filter(fact -> !facts.contains(fact))
                .map(this::span)
                .forEach(ended::add);
        since.keySet().retainAll(facts);
        facts.forEach(fact -> since.putIfAbsent(fact, sampled));
    }

    synchronized void note(Shop shop, String tone, String text) {
        notes.add(new Note(now(), shop.name, tone, text));
    }

    synchronized boolean shows(Fact fact) {
        return since.containsKey(fact);
    }

    synchronized View view() {
        List<Span> spans = new ArrayList<>(ended);
        since.keySet().forEach(fact -> spans.add(span(fact)));
        return new View(lock, sampled, SAMPLE_MILLIS, spans, List.copyOf(notes));
    }

    synchronized long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    private Span span(Fact fact) {
        return new Span(fact.shop(), fact.state(), since.get(fact), sampled);
    }
}
