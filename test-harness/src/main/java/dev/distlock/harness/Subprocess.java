package dev.distlock.harness;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A process that ends with this JVM, and whose output is kept to explain a failure. One thread awaits its lines. */
final class Subprocess {

    private static final Set<Subprocess> LIVE = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> LIVE.forEach(Subprocess::kill)));
    }

    private final String name;
    private final Process process;
    private final PrintWriter input;
    private final Queue<String> output = new ConcurrentLinkedQueue<>();
    /** An empty element marks the end of the output. */
    private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();

    Subprocess(String name, List<String> command) {
        this.name = name;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new UncheckedIOException("Could not run " + command.get(0) + ". Is it on the PATH?", e);
        }
        LIVE.add(this);
        input = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true);
        Thread reader = new Thread(this::readOutput, name + "-output");
        reader.setDaemon(true);
        reader.start();
    }

    void send(String line) {
        input.println(line);
    }

    String awaitLine(Predicate<String> wanted, String description, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (true) {
                Optional<String> line = unread.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (line == null) {
                    throw failure("did not print '" + description + "' within " + limit);
                }
                if (line.isEmpty()) {
                    unread.add(line);
                    throw failure("ended before it printed '" + description + "'");
                }
                if (wanted.test(line.get())) {
                    return line.get();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was still awaited when the thread was interrupted");
        }
    }

    int awaitExit(Duration limit) {
        return process.onExit()
                .orTimeout(limit.toNanos(), TimeUnit.NANOSECONDS)
                .exceptionally(timeout -> {
                    throw failure("did not exit within " + limit);
                })
                .join()
                .exitValue();
    }

    /** The JDK sends only TERM and KILL, and slim systems have {@code kill} only as a shell built-in. */
    void signal(String signal) {
        Subprocess kill = new Subprocess("kill", List.of("sh", "-c", "kill -" + signal + " " + process.pid()));
        if (kill.awaitExit(Duration.ofSeconds(10)) != 0) {
            throw failure("could not be sent SIG" + signal);
        }
    }

    void kill() {
        // Through the handle, because Process would also close the output before it has all been read.
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    String output() {
        return String.join("\n", output);
    }

    private void readOutput() {
        try (BufferedReader reader = process.inputReader(StandardCharsets.UTF_8)) {
            reader.lines().forEach(line -> {
                output.add(line);
                unread.add(Optional.of(line));
            });
        } catch (IOException | UncheckedIOException e) {
            output.add(e.toString());
        } finally {
            unread.add(Optional.empty());
            process.onExit().thenRun(() -> LIVE.remove(this));
        }
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException(name + " (pid " + process.pid() + ") " + what + ". Its output:\n" + output());
    }
}
