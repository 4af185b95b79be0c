package dev.distlock.idempotency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.distlock.IdempotencyConflictException;
import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.IdempotentResultException;
import dev.distlock.core.Fleet;
import dev.distlock.local.LocalLockStore;
import java.io.InputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.ResponseEntity;
import tools.jackson.databind.annotation.JsonDeserialize;

/** What comes back to a duplicate. */
class ResultTest {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    final IdempotencyTemplate calls = new SettlingIdempotencyTemplate(fleet.client(LocalLockStore.isolated()));

    record Receipt(
            long id,
            BigDecimal amount,
            ZonedDateTime at,
            OffsetDateTime due,
            Optional<String> note,
            Set<UUID> items,
            Map<String, List<Long>> parts) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Card.class))
    interface Payment {}

    record Card(String number) implements Payment {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
    interface NamedByTheData {}

    record Wrapper(List<NamedByTheData> inside) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    interface WithoutSubtypes {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    sealed interface Refund permits Voucher {}

    record Voucher(String code) implements Refund {}

    @JsonDeserialize(as = Euros.class)
    interface Amount {}

    record Euros(long cents) implements Amount {}

    record Sku(@JsonValue String code) {}

    record Page<T>(List<T> content) {}

    record ByCard(Map<Card, Long> cents) {}

    enum Failure {
        DECLINED,
        TIMED_OUT;

        @Override
        public String toString() {
            return "Failed";
        }
    }

    record Loose(Object value) {}

    record Task(Runnable work) {}

    static class Hidden {
        private long count;
    }

    static class Hostile {
        public String getValue() {
            throw new IllegalStateException("no session");
        }
    }

    @Test
    void plainDataComesBackEqual() {
        ZonedDateTime at = ZonedDateTime.parse("2030-01-02T03:04:05.123456789+01:00[Europe/Paris]");
        Receipt receipt = new Receipt(
                Long.MAX_VALUE,
                new BigDecimal("1.10"),
                at,
                at.toOffsetDateTime(),
                Optional.of("é\n\uD83D\uDE00 !"),
                Set.of(UUID.randomUUID()),
                Map.of("a", List.of(1L)));
        assertThat(duplicateOf(
                        IdempotentRequest.of("list", new ParameterizedTypeReference<List<Receipt>>() {}),
                        List.of(receipt)))
                .containsExactly(receipt);
        assertThat(duplicateOf(IdempotentRequest.of("card", Payment.class), new Card("4")))
                .isEqualTo(new Card("4"));
        assertThat(duplicateOf(IdempotentRequest.of("mark", String.class), "!")).isEqualTo("!");
        assertThat(duplicateOf(IdempotentRequest.of("null", String.class), null))
                .isNull();
        assertThat(duplicateOf(IdempotentRequest.of("void", Void.class), null)).isNull();
        assertThat(duplicateOf(IdempotentRequest.of("bytes", byte[].class), new byte[] {1, -1}))
                .containsExactly(1, -1);
        Hidden hidden = new Hidden();
        hidden.count = 3;
        assertThat(duplicateOf(IdempotentRequest.of("hidden", Hidden.class), hidden).count)
                .isEqualTo(3);
    }

    @Test
    void aSubtypeComesBackFromInsideAGenericType() {
        Page<Refund> page = new Page<>(List.of(new Voucher("a")));
        Optional<Payment> card = Optional.of(new Card("4"));

        assertThat(duplicateOf(IdempotentRequest.of("page", new ParameterizedTypeReference<Page<Refund>>() {}), page))
                .isEqualTo(page);
        assertThat(duplicateOf(
                        IdempotentRequest.of("card", new ParameterizedTypeReference<Optional<Payment>>() {}), card))
                .isEqualTo(card);
    }

    @Test
    void jacksonsAnnotationsBringBackAnInterfaceAndAKey() {
        Amount amount = new Euros(5);
        Map<Sku, List<Amount>> prices = Map.of(new Sku("a"), List.of(amount));

        assertThat(duplicateOf(IdempotentRequest.of("one", Amount.class), amount))
                .isEqualTo(amount);
        assertThat(duplicateOf(
                        IdempotentRequest.of("many", new ParameterizedTypeReference<Map<Sku, List<Amount>>>() {}),
                        prices))
                .isEqualTo(prices);
    }

    @Test
    void constantsThatPrintAlikeStayApart() {
        IdempotentRequest<Failure> request = IdempotentRequest.of("key", Failure.class);

        assertThat(duplicateOf(request.fingerprint(Failure.TIMED_OUT), Failure.TIMED_OUT))
                .isSameAs(Failure.TIMED_OUT);
        assertThatThrownBy(() -> calls.execute(request.fingerprint(Failure.DECLINED), () -> Failure.DECLINED))
                .isInstanceOf(IdempotencyConflictException.class);
    }

    @Test
    void aSetKeepsItsOrder() {
        Set<String> ranking = new LinkedHashSet<>(List.of("z", "a", "m"));

        assertThat(duplicateOf(IdempotentRequest.of("key", new ParameterizedTypeReference<Set<String>>() {}), ranking))
                .containsExactly("z", "a", "m");
    }

    @Test
    void anUndeclaredDecimalKeepsItsDigits() {
        Map<String, Object> amounts = Map.of("total", new BigDecimal("12345678901234567.80"));

        assertThat(duplicateOf(
                        IdempotentRequest.of("key", new ParameterizedTypeReference<Map<String, Object>>() {}), amounts))
                .isEqualTo(amounts);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Object.class,
                Serializable.class,
                InputStream.class,
                Stream.class,
                Thread.class,
                ResponseEntity.class,
                List.class,
                NamedByTheData.class,
                Wrapper.class,
                Loose.class,
                WithoutSubtypes.class,
                ByCard.class,
                Task.class
            })
    void aTypeThatCannotComeBackIsRefusedBeforeTheWorkRuns(Class<?> type) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> calls.execute("key", type, () -> {
                    throw new AssertionError("ran");
                }))
                .withMessageContaining("cannot be kept as JSON");
    }

    @Test
    void aResultThatCannotBeStoredReachesItsCallerAndNeverRunsTwice() {
        for (var request : List.<Runnable>of(
                () -> duplicateOf(IdempotentRequest.of("hostile", Hostile.class), new Hostile()),
                () -> duplicateOf(IdempotentRequest.of("huge", String.class), "x".repeat(1 << 20)))) {
            assertThatThrownBy(request::run)
                    .isInstanceOf(IdempotentResultException.class)
                    .hasMessageContaining("could not be stored");
        }
    }

    @Test
    void aRecordOfAnotherTypeFailsTheDuplicateWithoutRunningIt() {
        calls.execute("key", String.class, () -> "text");
        assertThatThrownBy(() -> calls.execute("key", Receipt.class, () -> null))
                .isInstanceOf(IdempotentResultException.class)
                .hasMessageContaining("cannot be read");
    }

    @Test
    void aFingerprintRefusesOtherArgumentsButNotOtherSpellingsOfThem() {
        IdempotentRequest<String> request = IdempotentRequest.of("key", String.class);
        calls.execute(request.fingerprint(arguments("1.50", "a", "b")), () -> "first");

        assertThat(calls.execute(request.fingerprint(arguments("1.5", "b", "a")), () -> "second"))
                .isEqualTo("first");
        assertThatThrownBy(() -> calls.execute(request.fingerprint(arguments("1.51", "a", "b")), () -> "third"))
                .isInstanceOf(IdempotencyConflictException.class);
    }

    @Test
    void aCallInsideItsOwnKeyFailsAtOnce() {
        assertThatThrownBy(() ->
                        calls.execute("key", String.class, () -> calls.execute("key", String.class, () -> "inner")))
                .hasMessageContaining("wait for itself");
    }

    private static Object arguments(String amount, String... keys) {
        Map<String, BigDecimal> amounts = new LinkedHashMap<>();
        Stream.of(keys).forEach(key -> amounts.put(key, new BigDecimal(amount)));
        return List.of(amounts, new LinkedHashSet<>(List.of(keys)));
    }

    private <T> T duplicateOf(IdempotentRequest<T> request, T result) {
        assertThat(calls.execute(request, () -> result)).isSameAs(result);
        return calls.execute(request, () -> {
            throw new AssertionError("ran twice");
        });
    }
}
