package dev.distlock.harness;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real {@code redis-server} from the PATH, on loopback, that keeps nothing on disk and ends with this JVM. */
public final class RedisServer implements AutoCloseable {

    private static final String HOST = "127.0.0.1";
    private static final String READY = "Ready to accept connections";
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int PORT_ATTEMPTS = 5;

    private final int port = FreePort.find();
    private final List<String> extraArgs;
    private final Path directory;
    private final boolean sentinel;
    private Subprocess process;
    private boolean up;
    private @Nullable RedisClient client;
    private @Nullable RedisCommands<String, String> commands;

    private RedisServer(List<String> extraArgs, @Nullable String sentinelConfig) {
        this.extraArgs = extraArgs;
        this.sentinel = sentinelConfig != null;
        try {
            directory = Files.createTempDirectory("distlock-redis");
            if (sentinelConfig != null) {
                Files.writeString(directory.resolve("sentinel.conf"), sentinelConfig);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        directory.toFile().deleteOnExit();
        launch(List.of());
    }

    /** Returns once the server answers. Arguments are as on its command line: {@code "--requirepass", "secret"}. */
    public static RedisServer start(String... extraArgs) {
        return start(List.of(extraArgs), null);
    }

    public static RedisServer startSentinel(String config) {
        return start(List.of(), config);
    }

    private static RedisServer start(List<String> extraArgs, @Nullable String sentinelConfig) {
        for (int attempt = 1; ; attempt++) {
            try {
                return new RedisServer(extraArgs, sentinelConfig);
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

    public String address() {
        return HOST + ":" + port;
    }

    /** Whether it is neither killed nor paused, so that a command would be answered. */
    public synchronized boolean isUp() {
        return up;
    }

    /** One field of its {@code INFO}, or empty. */
    public String info(String field) {
        return commands()
                .info()
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** The CPU that it has used so far. */
    public double cpuSeconds() {
        return commands()
                .info("cpu")
                .lines()
                .filter(line -> line.startsWith("used_cpu_sys:") || line.startsWith("used_cpu_user:"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(':') + 1)))
                .sum();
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
        up = false;
        process.kill();
    }

    /** Kills the server if it is alive, and starts an empty one on the same port. A cluster node keeps its identity. */
    public synchronized void restart(String... moreArgs) {
        kill();
        directory.resolve("dump.rdb").toFile().delete();
        launch(List.of(moreArgs));
    }

    /** Freezes the server: its connections stay open and nothing is answered. */
    public synchronized void pause() {
        process.signal("STOP");
        up = false;
    }

    public synchronized void resume() {
        process.signal("CONT");
        up = true;
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.shutdown();
        }
        kill();
        Directories.delete(directory);
    }

    private void launch(List<String> moreArgs) {
        List<String> command = new ArrayList<>(List.of("redis-server"));
        if (sentinel) {
            command.addAll(List.of(directory.resolve("sentinel.conf").toString(), "--sentinel"));
        }
        command.addAll(List.of("--bind", HOST, "--port", "" + port, "--dir", directory.toString()));
        if (!sentinel) {
            command.addAll(List.of("--save", "", "--appendonly", "no", "--repl-diskless-sync-delay", "0"));
        }
        command.addAll(extraArgs);
        command.addAll(moreArgs);
        process = new Subprocess("redis-server", command);
        String ready = sentinel ? "+monitor" : READY;
        try {
            // Its own log, and not a PING, which whoever won a race for the port could answer.
            process.awaitLine(line -> line.contains(ready), ready, PATIENCE);
            up = true;
        } catch (IllegalStateException e) {
            close();
            throw e;
        }
    }

    /** Daemon threads for all servers' connections, started only if a test asks for one. */
    static final class Shared {
        static final ClientResources RESOURCES = ClientResources.builder()
                .reconnectDelay(Delay.constant(Duration.ofMillis(50)))
                .build();
    }
}
