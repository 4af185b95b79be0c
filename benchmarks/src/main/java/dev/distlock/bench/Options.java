package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What to run, from the command line. */
final class Options {

    private static final String ANY_OF = "Any of ${COMPLETION-CANDIDATES}, in either case. Default: all.";
    private static final Pace SMOKE = new Pace(Duration.ZERO, Duration.ZERO, Duration.ofMillis(50), 1, false);

    @Option(names = "--libraries", split = ",", paramLabel = "NAME", description = ANY_OF)
    Set<Library> libraries = EnumSet.allOf(Library.class);

    @Option(names = "--scenarios", split = ",", paramLabel = "NAME", description = ANY_OF)
    Set<Scenario> scenarios = EnumSet.allOf(Scenario.class);

    @Option(names = "--deployments", split = ",", paramLabel = "NAME", description = ANY_OF)
    Set<Deployment> deployments = EnumSet.allOf(Deployment.class);

    @Option(names = "--networks", split = ",", paramLabel = "NAME", description = ANY_OF)
    Set<Network> networks = EnumSet.allOf(Network.class);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            description =
                    "For each library, or 1s for each of its scenarios if that is more. 0s skips it. Default: 25s.")
    Duration warmUp = Duration.ofSeconds(25);

    @Option(names = "--run", paramLabel = "TIME", description = "The measured length of a run. Default: 2s.")
    Duration run = Duration.ofSeconds(2);

    @Option(names = "--rounds", paramLabel = "N", description = "Runs to take the median of. Default: 3.")
    int rounds = 3;

    @Option(
            names = "--jvm",
            paramLabel = "OPTION",
            description = "For the workers' JVMs; may be repeated. {library} becomes the library's name, as in"
                    + " --jvm=-XX:StartFlightRecording=filename=benchmarks/target/{library}.jfr")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--chart", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
    Path chart = Path.of("benchmarks", "target", "chart.svg");

    @Option(names = "--smoke", description = "Only check that everything runs. The figures mean nothing.")
    boolean smoke;

    List<Trial> trials() {
        return deployments.stream()
                .flatMap(deployment -> scenarios.stream()
                        .flatMap(
                                scenario -> networks.stream().map(network -> new Trial(scenario, deployment, network))))
                .flatMap(trial -> Stream.of(Outage.values()).map(trial::with))
                .filter(trial -> trial.isMeasured() && !isSparedInSmoke(trial))
                .toList();
    }

    /** A smoke run of every scenario leaves out the trials that take time and reach no new code. */
    private boolean isSparedInSmoke(Trial trial) {
        boolean repeats = EnumSet.of(Scenario.CLIENTS_16, Scenario.CROWD_SPREAD, Scenario.CROWD_HOT)
                        .contains(trial.scenario())
                || (trial.network() == Network.ONE_MS && trial.scenario() != Scenario.SOLO);
        return smoke && repeats && scenarios.size() == Scenario.values().length;
    }

    Pace pace() {
        return smoke ? SMOKE : new Pace(warmUp, Duration.ofMillis(150), run, rounds, true);
    }

    List<String> workerJvmOptions() {
        List<String> all = new ArrayList<>(smoke ? List.of("-XX:TieredStopAtLevel=1") : List.of());
        all.addAll(jvmOptions);
        return all;
    }
}
