package dev.distlock.soak.history;

import static dev.distlock.soak.history.Hold.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.harness.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {

    @Test
    void whatAClientWroteSurvivesItsKill(@TempDir Path directory) {
        Path file = directory.resolve("journal");
        try (ChildJvm writer = ChildJvm.start(Writer.class, file.toString())) {
            writer.awaitLine("written");
            writer.kill();
        }

        assertThat(new Journal(file).holdsOf("client"))
                .containsExactly(new Hold("client", "name:1", 2, 77, 10, 11, 12, NEVER, NEVER, NEVER));
    }

    static final class Writer {

        private Writer() {}

        public static void main(String[] args) throws IOException {
            Journal journal = new Journal(Path.of(args[0]));
            journal.set(journal.add("name:1", 2, 77, 10, 11), Journal.Field.BELIEVED, 12);
            System.out.println("written");
            System.in.read();
        }
    }
}
