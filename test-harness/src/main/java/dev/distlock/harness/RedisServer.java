package dev.distlock.harness;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real {@code redis-server} from the PATH, on loopback, that keeps nothing on disk and ends with this JVM. */
public final class RedisServer implements AutoCloseable {

    private static final String HOST = "127.0.0.1";
    private static final String READY = "Ready to accept connections";
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int PORT_ATTEMPTS = 5;

    private final int port = FreePort.find();
    private final List<String> extraArgs;
    private Path directory;
    private Subprocess process;
    private @Nullable RedisClient client;
    private @Nullable RedisCommands<String, String> commands;

    private RedisServer(List<String> extraArgs) {
        this.extraArgs = extraArgs;
        launch();
    }

    /** Returns once the server answers. Arguments are as on its command line: {@code "--requirepass", "secret"}. */
    public static RedisServer start(String... extraArgs) {
        for (int attempt = 1; ; attempt++) {
            try {
                return new RedisServer(List.of(extraArgs));
            } catch (IllegalStateException e) {
                if (attempt == PORT_ATTEMPTS || !String.valueOf(e.getMessage()).contains("already in use")) {
                    throw e;
                }
            }
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "redis://" + HOST + ":" + port;
    }

    /** A connection of the test's own, which knows {@code --requirepass} and comes back after a restart. */
    public synchronized RedisCommands<String, String> commands() {
        if (commands == null) {
            RedisURI.Builder uri = RedisURI.Builder.redis(HOST, port).withTimeout(PATIENCE);
            int password = extraArgs.indexOf("--requirepass");
            if (password >= 0) {
                uri.withPassword(extraArgs.get(password + 1).toCharArray());
            }
            client = RedisClient.create(Shared.RESOURCES, uri.build());
            commands = client.connect().sync();
        }
        return commands;
    }

    /** Ends the server with SIGKILL. */
    public synchronized void kill() {
        process.kill();
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException alreadyRemoved) {
            // Killing twice is harmless.
        }
    }

    /** Kills the server if it is alive, and starts an empty one on the same port. */
    public synchronized void restart() {
        kill();
        launch();
    }

    /** Freezes the server: its connections stay open and nothing is answered. */
    public synchronized void pause() {
        process.signal("STOP");
    }

    public synchronized void resume() {
        process.signal("CONT");
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.shutdown();
        }
        kill();
    }

    private void launch() {
        try {
            directory = Files.createTempDirectory("distlock-redis");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        directory.toFile().deleteOnExit();
        List<String> command = new ArrayList<>(List.of("redis-server", "--bind", HOST, "--port", "" + port));
        command.addAll(List.of("--dir", directory.toString(), "--save", "", "--appendonly", "no"));
        command.addAll(extraArgs);
        process = new Subprocess("redis-server", command);
        try {
            // Its own log, and not a PING, which whoever won a race for the port could answer.
            process.awaitLine(line -> line.contains(READY), READY, PATIENCE);
        } catch (IllegalStateException e) {
            kill();
            throw e;
        }
    }

    /** Daemon threads for all servers' connections, started only if a test asks for one. */
    private static final class Shared {
        static final ClientResources RESOURCES = ClientResources.builder()
                .reconnectDelay(Delay.constant(Duration.ofMillis(50)))
                .build();
    }
}
