package dev.distlock.bench.cost;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs {@link AnnotationBenchmark} and reports the difference. */
@Command(name = "overhead", description = "What the annotation costs over LockTemplate, under JMH.")
public final class Overhead implements Callable<Integer> {

    private static final double TARGET_NANOS = 1_000;

    @Mixin
    final Smoke smoke = new Smoke();

    @Override
    public Integer call() throws RunnerException {
        Map<String, Result<?>> results = run();
        Result<?> annotation = Objects.requireNonNull(results.get("annotation"));
        Result<?> template = Objects.requireNonNull(results.get("template"));
        double overhead = annotation.getScore() - template.getScore();
        System.out.printf(
                Locale.ROOT,
                "A call takes %s with the annotation and %s with LockTemplate.%nOverhead: %.0f ns; %s%n",
                describe(annotation),
                describe(template),
                overhead,
                smoke.verdict(overhead, TARGET_NANOS));
        return CommandLine.ExitCode.OK;
    }

    private Map<String, Result<?>> run() throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(AnnotationBenchmark.class.getName())
                .shouldFailOnError(true);
        if (smoke.on) {
            options.jvmArgsAppend("-XX:TieredStopAtLevel=1")
                    .warmupIterations(1)
                    .warmupTime(TimeValue.milliseconds(50))
                    .measurementIterations(3)
                    .measurementTime(TimeValue.milliseconds(50));
        }
        VerboseMode progress = smoke.on ? VerboseMode.SILENT : VerboseMode.NORMAL;
        Map<String, Result<?>> byMethod = new HashMap<>();
        for (RunResult run :
                new Runner(options.build(), OutputFormatFactory.createFormatInstance(System.err, progress)).run()) {
            byMethod.put(run.getPrimaryResult().getLabel(), run.getPrimaryResult());
        }
        return byMethod;
    }

    private static String describe(Result<?> result) {
        return String.format(Locale.ROOT, "%.0f ns (error %.0f)", result.getScore(), result.getScoreError());
    }
}
