package dev.distlock.soak.client;

import dev.distlock.harness.ChildJvm;
import dev.distlock.soak.history.Absence;
import dev.distlock.soak.history.Hold;
import dev.distlock.soak.history.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One JVM that runs {@link ClientApplication}, as its parent sees it. */
public final class Client implements AutoCloseable {

    /** Only a client that hangs meets it: the orders that wait have limits of their own. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    final String name;
    final Setup setup;
    final ChildJvm jvm;

    Client(String name, Setup setup, List<String> properties) {
        this.name = name;
        this.setup = setup;
        this.jvm = ChildJvm.start(
                ClientApplication.class,
                Stream.concat(setup.properties().stream(), properties.stream())
                        .map(property -> "--" + property)
                        .toArray(String[]::new));
    }

    /** Returns once the order has been carried out, and says whether it succeeded. */
    public boolean order(Order order) {
        jvm.send(order.name());
        return jvm.awaitLine(order + " ", PATIENCE).endsWith("true");
    }

    List<Hold> holds() {
        return new Journal(Path.of(setup.journal())).holdsOf(name);
    }

    List<Absence> stalls() {
        return Stalls.of(name, jvm.output());
    }

    /** Kills it, and keeps what it printed beside its journal. */
    @Override
    public void close() {
        jvm.kill();
        try {
            Files.writeString(Path.of(setup.journal()).resolveSibling(name + ".log"), jvm.output());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
