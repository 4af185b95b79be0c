package dev.distlock.soak;

import dev.distlock.soak.fault.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The entry point of {@code scripts/soak}. */
@Command(
        name = "scripts/soak",
        sortOptions = false,
        description = "Several JVMs use every kind of lock while faults strike. Fails if their history breaks promise"
                + " 1, 3, 4 or 6, or if locks do not work afterwards. The clients' logs are kept in soak/target/run.")
public final class Soak implements Callable<Integer> {

    private static final Path RUN = Path.of("soak", "target", "run");

    @Mixin
    final Options options = new Options();

    /** The script acts on it. It is declared here to be accepted, and listed by {@code --help}. */
    @Option(names = "--no-build", description = "Use the last build.")
    boolean noBuild;

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    /** The harness ends the servers and clients as this JVM exits, also after a failure. */
    public static void main(String[] args) {
        System.exit(new CommandLine(new Soak())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, DurationStyle::detectAndParse)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException {
        if (options.clients < 2 || options.faults < 0 || options.longLease.toSeconds() < 4) {
            System.err.println("--clients must be at least 2, --faults at least 0, and --long-lease at least 4s.");
            return CommandLine.ExitCode.USAGE;
        }
        System.out.println("Seed " + options.seed + ", with "
                + (options.settings.isEmpty() ? "default settings" : String.join(" ", options.properties())));
        long start = System.nanoTime();
        Report report = new Report();
        runTrials().forEach(report::add);
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        System.out.println(report.summary() + ", in " + seconds + " s.");
        return report.isClean() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }

    private List<Outcome> runTrials() throws IOException {
        FileSystemUtils.deleteRecursively(RUN);
        Executor threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Outcome>> trials = new ArrayList<>();
        for (Topology topology : options.topologies) {
            Path directory = Files.createDirectories(RUN.resolve(topology.name().toLowerCase(Locale.ROOT)));
            trials.add(CompletableFuture.supplyAsync(new Trial(topology, options, directory, threads)::run, threads));
        }
        return trials.stream().map(CompletableFuture::join).toList();
    }
}
