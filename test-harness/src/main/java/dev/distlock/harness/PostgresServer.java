package dev.distlock.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** A real, empty PostgreSQL from the PATH or Debian's directory, on loopback, that ends with this JVM. */
public final class PostgresServer implements AutoCloseable {

    private static final String READY = "ready to accept connections";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** PostgreSQL refuses to run as root, who therefore runs it as nobody. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final Path programs = findPrograms();
    private final String password = UUID.randomUUID().toString();
    private final Path directory;
    private final int port;
    private final Subprocess process;

    private PostgresServer() throws IOException {
        directory = Files.createTempDirectory("distlock-postgres");
        String data = initialize();
        port = FreePort.find();
        process = run("postgres", "-D", data, "-h", "127.0.0.1", "-p", "" + port, "--unix_socket_directories=", "-F");
        process.awaitLine(line -> line.contains(READY), READY, PATIENCE);
    }

    public static PostgresServer start() {
        try {
            return new PostgresServer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JDBC URL, with the login. */
    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&password=" + password;
    }

    @Override
    public void close() {
        // Unlike SIGKILL, this ends its child processes first and frees its shared memory.
        process.signal("QUIT");
        process.awaitExit(PATIENCE);
        Directories.delete(directory);
    }

    private String initialize() throws IOException {
        Path passwordFile = Files.writeString(directory.resolve("password"), password);
        if (ROOT) {
            var nobody =
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
            Files.setOwner(directory, nobody);
            Files.setOwner(passwordFile, nobody);
        }
        String data = directory.resolve("data").toString();
        Subprocess initdb = run(
                "initdb",
                "-D",
                data,
                "-U",
                "postgres",
                "--auth=scram-sha-256",
                "--pwfile=" + passwordFile,
                "--no-locale",
                "--no-sync");
        if (initdb.awaitExit(PATIENCE) != 0) {
            Directories.delete(directory);
            throw new IllegalStateException("initdb failed. Its output:\n" + initdb.output());
        }
        return data;
    }

    private Subprocess run(String program, String... args) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            // Unlike su, this becomes the program, so that signals reach it.
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(args));
        return new Subprocess(program, command);
    }

    private static Path findPrograms() {
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        Stream<Path> debian = Stream.of(
                        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]))
                .map(version -> version.toPath().resolve("bin"));
        return Stream.concat(path, debian)
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "PostgreSQL's initdb is not on the PATH. Install it, or use scripts/test, which fetches it."));
    }
}
