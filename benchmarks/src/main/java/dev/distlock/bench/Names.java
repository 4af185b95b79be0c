package dev.distlock.bench;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** The numbered names of a scenario, and how a call draws from them. */
record Names(int count, int perCall, int padding, IntSupplier drawOne) {

    static Names even(int count) {
        return new Names(count, 1, 0, () -> ThreadLocalRandom.current().nextInt(count));
    }

    /** Zipf's law: the n-th name is drawn 1/n as often as the first. */
    static Names skewed(int count) {
        double[] sums =
                IntStream.rangeClosed(1, count).mapToDouble(rank -> 1.0 / rank).toArray();
        Arrays.parallelPrefix(sums, Double::sum);
        return new Names(count, 1, 0, () -> {
            int found = Arrays.binarySearch(sums, ThreadLocalRandom.current().nextDouble(sums[count - 1]));
            return found < 0 ? -found - 1 : found;
        });
    }

    Names inCallsOf(int names) {
        return new Names(count, names, padding, drawOne);
    }

    Names paddedBy(int characters) {
        return new Names(count, perCall, characters, drawOne);
    }

    List<Integer> draw() {
        return perCall == 1
                ? List.of(drawOne.getAsInt())
                : IntStream.generate(drawOne).distinct().limit(perCall).boxed().toList();
    }
}
