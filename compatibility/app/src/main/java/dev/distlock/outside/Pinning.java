package dev.distlock.outside;

import static org.springframework.util.Assert.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Records every time that a virtual thread blocks its carrier, however briefly. */
final class Pinning implements AutoCloseable {

    private final Recording recording = new Recording();

    Pinning() {
        recording.enable("jdk.VirtualThreadPinned").withThreshold(Duration.ZERO).withStackTrace();
        recording.start();
    }

    /** Pins one carrier on purpose, since a recording that sees nothing would pass too. Once for each JVM. */
    void checkNone(Executor virtualThreads) throws IOException {
        CompletableFuture.runAsync(Control::new, virtualThreads).join();
        List<RecordedEvent> events = stop();
        List<RecordedEvent> real = events.stream()
                .filter(event -> !isIn(Control.class, event) && !isClassLoading(event))
                .toList();
        state(
                events.stream().anyMatch(event -> isIn(Control.class, event)),
                "The recording missed a carrier that was pinned on purpose.");
        state(real.isEmpty(), () -> real.size() + " carriers were pinned. The first: " + real.get(0));
    }

    private List<RecordedEvent> stop() throws IOException {
        recording.stop();
        Path file = Files.createTempFile("pinning", ".jfr");
        try {
            recording.dump(file);
            return RecordingFile.readAllEvents(file);
        } finally {
            Files.delete(file);
        }
    }

    /** The JVM pins a thread that finds another loading or initialising its class, and on no other monitor. */
    private static boolean isClassLoading(RecordedEvent event) {
        return isIn(ClassLoader.class, event)
                || String.valueOf(event.getString("pinnedReason")).startsWith("Waited for initialization of")
                || "Contended monitor enter".equals(event.getString("blockingOperation"));
    }

    private static boolean isIn(Class<?> type, RecordedEvent event) {
        return event.getStackTrace().getFrames().stream()
                .anyMatch(frame -> frame.getMethod().getType().getName().equals(type.getName()));
    }

    @Override
    public void close() {
        recording.close();
    }

    /** A virtual thread cannot leave its carrier inside a class initialiser. */
    private static final class Control {
        static {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
