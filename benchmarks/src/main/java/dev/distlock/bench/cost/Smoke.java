package dev.distlock.bench.cost;

import java.util.Locale;
import picocli.CommandLine.Option;

/** The option that cuts a measurement short, and so withholds its verdict. */
final class Smoke {

    @Option(names = "--smoke", description = "Only check that it runs. The figures mean nothing.")
    boolean on;

    String verdict(double figure, double limit) {
        return on
                ? "a smoke run, which means nothing."
                : String.format(
                        Locale.ROOT, "the target of under %,.0f is %s.", limit, figure < limit ? "met" : "missed");
    }
}
