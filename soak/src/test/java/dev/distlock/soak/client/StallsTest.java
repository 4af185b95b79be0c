package dev.distlock.soak.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.Eventually;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StallsTest {

    @Test
    void clientThatIsFrozenRecordsWhen() throws InterruptedException {
        try (ChildJvm client = ChildJvm.start(Watched.class)) {
            client.awaitLine("watching");
            client.pause();
            Thread.sleep(100);
            long frozenAt = System.nanoTime();
            Thread.sleep(100);
            client.resume();

            assertThat(Eventually.within(
                            Duration.ofSeconds(10),
                            () -> Stalls.of("client", client.output()).stream()
                                    .anyMatch(stall -> stall.from() < frozenAt && frozenAt < stall.until())))
                    .isTrue();
        }
    }

    static final class Watched {

        private Watched() {}

        public static void main(String[] args) throws IOException {
            Stalls.watch();
            System.out.println("watching");
            System.in.read();
        }
    }
}
