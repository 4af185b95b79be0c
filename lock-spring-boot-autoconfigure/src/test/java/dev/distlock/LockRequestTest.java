package dev.distlock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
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

    @Test
    void termsThatMeanNothingTogetherAreRefusedInEitherOrder() {
        LockRequest request = LockRequest.of("a");
        Duration second = Duration.ofSeconds(1);

        assertThatIllegalArgumentException().isThrownBy(() -> request.shared().permits(2));
        assertThatIllegalArgumentException().isThrownBy(() -> request.permits(2).shared());
        assertThatIllegalArgumentException().isThrownBy(() -> request.permits(0));
        assertThatIllegalArgumentException().isThrownBy(() -> request.permits(2).and(request));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.maxHoldTime(second).minHoldTime(second.plusMillis(1)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.minHoldTime(second).maxHoldTime(second.minusMillis(1)));
    }

    @Test
    void callTakesFromOneToTenThousandNames() {
        List<String> tooMany =
                IntStream.rangeClosed(0, 10_000).mapToObj(Integer::toString).toList();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> LockRequest.of(tooMany))
                .withMessageContaining("10,000");
        assertThatIllegalArgumentException().isThrownBy(() -> LockRequest.of(List.of()));
    }

    @Test
    void nameThatIsAskedForTwiceTakesTheStricterTerms() {
        LockRequest both =
                LockRequest.of("a").shared().and(LockRequest.of("a").fair().minHoldTime(Duration.ofSeconds(1)));

        assertThat(both.getOptions())
                .containsExactly(new LockOptions(null, null, Duration.ofSeconds(1), null, true, LockMode.EXCLUSIVE, 1));
    }
}
