package dev.distlock.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Another JVM on this one's class path, spoken to in lines, which never outlives this one. */
public final class ChildJvm implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final Subprocess process;

    private ChildJvm(Subprocess process) {
        this.process = process;
    }

    /** Starts a JVM that is tuned to start quickly, not to run fast. */
    public static ChildJvm start(Class<?> main, String... args) {
        return startQuickly(List.of(), main, args);
    }

    public static ChildJvm startQuickly(List<String> moreJvmOptions, Class<?> main, String... args) {
        return start(
                Stream.concat(QUICK_START.stream(), moreJvmOptions.stream()).toList(), main, args);
    }

    public static ChildJvm start(List<String> jvmOptions, Class<?> main, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-Dfile.encoding=UTF-8", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(
                ChildMain.class.getName(), Long.toString(ProcessHandle.current().pid()), main.getName()));
        command.addAll(List.of(args));
        return new ChildJvm(new Subprocess(main.getSimpleName(), command));
    }

    /** Writes a line to the child's standard input. */
    public void send(String line) {
        process.send(line);
    }

    /** Skips to the next line that starts with the prefix and returns all of it, or fails with the child's output. */
    public String awaitLine(String prefix) {
        return awaitLine(prefix, PATIENCE);
    }

    public String awaitLine(String prefix, Duration limit) {
        return process.awaitLine(line -> line.startsWith(prefix), prefix, limit);
    }

    /** All that the child has printed so far, on either stream. */
    public String output() {
        return process.output();
    }

    /** Freezes the child, as a long garbage collection would. */
    public void pause() {
        process.signal("STOP");
    }

    public void resume() {
        process.signal("CONT");
    }

    /** Ends the child with SIGKILL, so that it cleans nothing up. */
    public void kill() {
        process.kill();
    }

    public int awaitExit() {
        return process.awaitExit(PATIENCE);
    }

    @Override
    public void close() {
        kill();
    }
}
