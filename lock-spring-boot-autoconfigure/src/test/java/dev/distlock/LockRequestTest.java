package dev.distlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class LockRequestTest {

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {" \n", "~distlock:tokens"})
    void nameThatIdentifiesNothingIsRefused(String name) {
        assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of(name));
    }

    @Test
    void nameIsLimitedInBytes() {
        assertThat(LockRequest.of("é".repeat(2048)).getNames()).hasSize(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> LockRequest.of("é".repeat(2049)))
                .withMessageContaining("4 KB");
    }

    @Test
    void timesThatCannotWorkAreRefused() {
        LockRequest request = LockRequest.of("a");

        assertThatIllegalArgumentException().isThrownBy(() -> request.waitTime(Duration.ofMillis(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> request.leaseTime(Duration.ofMillis(99)));
    }

    @Test
    void nameCannotBreakALineOfTheLog() {
        LockException error = new LockLostException("a\nb", "was lost.");

        assertThat(error.getMessage()).hasLineCount(1);
        assertThat(error.getLockName()).isEqualTo("a\nb");
    }
}
