package dev.distlock.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A real {@code prometheus} from the PATH, on loopback, that scrapes one application and ends with this JVM. */
public final class PrometheusServer implements AutoCloseable {

    private static final String READY = "Server is ready to receive web requests";
    private static final String CONFIG = """
            global: {scrape_interval: 500ms, evaluation_interval: 250ms}
            rule_files: [rules.yml]
            scrape_configs:
              - job_name: %s
                metrics_path: /actuator/prometheus
                static_configs: [{targets: ['127.0.0.1:%d']}]
            """;

    private final String address = "127.0.0.1:" + FreePort.find();
    private final Path directory;
    private final Subprocess process;

    /** Returns once it has loaded the rules. The application need not be listening yet. */
    public PrometheusServer(String job, int applicationPort, Path rules) {
        try {
            directory = Files.createTempDirectory("distlock-prometheus");
            Files.copy(rules, directory.resolve("rules.yml"));
            Files.writeString(directory.resolve("prometheus.yml"), CONFIG.formatted(job, applicationPort));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process = new Subprocess(
                "prometheus",
                List.of(
                        "prometheus",
                        "--config.file=" + directory.resolve("prometheus.yml"),
                        "--storage.tsdb.path=" + directory.resolve("data"),
                        "--web.listen-address=" + address));
        try {
            process.awaitLine(line -> line.contains(READY), READY, Duration.ofMinutes(1));
        } catch (IllegalStateException e) {
            close();
            throw e;
        }
    }

    public String url() {
        return "http://" + address;
    }

    @Override
    public void close() {
        process.kill();
        Directories.delete(directory);
    }
}
