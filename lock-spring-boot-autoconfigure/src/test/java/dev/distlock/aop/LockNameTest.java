package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.currentLock;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.distlock.DistributedLock;
import dev.distlock.autoconfigure.TestApplication;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.stereotype.Component;

class LockNameTest {

    private static final ConfigurableApplicationContext CONTEXT = TestApplication.launcher(Names.class, Regions.class)
            .properties("shop.name=north")
            .run();

    private final Names names = CONTEXT.getBean(Names.class);

    @AfterAll
    static void stop() {
        CONTEXT.close();
    }

    @Test
    void theLockIsTheNameAndTheKeyOrTheOneThatIsGivenOrTheMethod() {
        assertThat(names.both("A17")).isEqualTo("stock:A17");
        assertThat(names.key(42)).isEqualTo("42");
        assertThat(names.name()).isEqualTo("north #{1 + 1}");
        assertThat(names.neither()).isEqualTo(Names.class.getName() + "#neither");
    }

    @Test
    void aKeyReachesPositionsPropertiesBeansAndTheRoot() {
        assertThat(names.everything(new Order(7), "eu")).isEqualTo("everything/7/EU/eu");
    }

    @Test
    void numbersAddUpBeforeTheyJoinText() {
        assertThat(names.sum(1, 2)).isEqualTo("3:12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#{1 + 1}", "${shop.name}", "T(Math).abs(-1)", "a b\n{c}*", "锁🔒", "null"})
    void anArgumentIsOnlyEverText(String text) {
        assertThat(names.key(text)).isEqualTo(text);
    }

    @Test
    void aHotKeyStaysRightWhenItsArgumentChangesType() {
        for (int i = 0; i < 300; i++) {
            assertThat(names.id(new Order(i))).isEqualTo("" + i);
        }
        assertThat(names.id(new Customer("ann"))).isEqualTo("ann");
    }

    @Test
    void hotArithmeticNeverNarrowsANumber() {
        names.next(1);
        for (int i = 0; i < 300; i++) {
            assertThat(names.next(new BigDecimal("1.5"))).isEqualTo("2.5");
        }
    }

    @ParameterizedTest
    @MethodSource
    void aKeyThatNamesNoOneLockIsRefused(Object key, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.key(key))
                .withMessageContainingAll("Names#key(Object) was not run", why);
    }

    static Stream<Arguments> aKeyThatNamesNoOneLockIsRefused() {
        return Stream.of(
                Arguments.of(null, "#key is null"),
                Arguments.of("", "#key is blank"),
                Arguments.of(" \t", "#key is blank"),
                Arguments.of(new Object(), "no toString of its own"),
                Arguments.of(List.of(), "#key is empty"),
                Arguments.of(Arrays.asList(1, null), "An element of #key is null"),
                Arguments.of(List.of("a", " "), "An element of #key is blank"),
                Arguments.of(List.of(new Object()), "no toString of its own"),
                Arguments.of(List.of(List.of(1)), "several values"),
                Arguments.of(IntStream.rangeClosed(0, 10_000).toArray(), "10,000"),
                Arguments.of(Map.of(), "several values"),
                Arguments.of(new long[0], "#key is empty"),
                Arguments.of(Optional.empty(), "may be empty"),
                Arguments.of("x".repeat(5000), "4 KB"));
    }

    @Test
    void aNameDoesNotHideABlankKey() {
        assertThatIllegalArgumentException().isThrownBy(() -> names.both("")).withMessageContaining("#sku is blank");
    }

    @Test
    void concatenationDoesNotHideABadValue() {
        assertThat(names.prefixed(5L)).isEqualTo("user:5");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.prefixed(null))
                .withMessageContaining("#id is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.prefixed(new Object()))
                .withMessageContaining("toString");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.prefixed(List.of(1, 2)))
                .withMessageContaining("several values");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.joined("a", null))
                .withMessageContaining("#id is null");
    }

    @Test
    void aKeyThatCannotBeEvaluatedNamesItsMethod() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.id(null))
                .withMessageContainingAll("Names#id", "#owner.id");
    }

    @Test
    void aFalseConditionRunsUnlockedAndNeedsNoKey() {
        assertThat(names.conditional("a", true)).isEqualTo("a");
        assertThat(names.conditional(null, false)).isEqualTo("unlocked");
    }

    @Test
    void aConditionThatIsNullIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> names.conditional("a", null))
                .withMessageContaining("neither true nor false");
    }

    public record Order(long id) {}

    public record Customer(String id) {}

    @Component("regions")
    public static class Regions {
        public String of(String code) {
            return code.equals("eu") ? "EU" : "elsewhere";
        }
    }

    static class Names {
        @DistributedLock(name = "stock", key = "#sku")
        String both(String sku) {
            return currentLock();
        }

        @DistributedLock(key = "#key")
        String key(Object key) {
            return currentLock();
        }

        @DistributedLock(name = "${shop.name} #{1 + 1}")
        String name() {
            return currentLock();
        }

        @DistributedLock
        String neither() {
            return currentLock();
        }

        @DistributedLock(key = "#root.methodName + '/' + #p0.id + '/' + @regions.of(#a1) + '/' + args[1]")
        String everything(Order order, String region) {
            return currentLock();
        }

        @DistributedLock(key = "#a + #b + ':' + #a + #b")
        String sum(int a, int b) {
            return currentLock();
        }

        @DistributedLock(key = "#owner.id")
        String id(Object owner) {
            return currentLock();
        }

        @DistributedLock(key = "#number + 1")
        String next(Number number) {
            return currentLock();
        }

        @DistributedLock(key = "'user:' + #id")
        String prefixed(Object id) {
            return currentLock();
        }

        @DistributedLock(key = "#tenant + #id")
        String joined(String tenant, Long id) {
            return currentLock();
        }

        @DistributedLock(key = "#key", condition = "#wanted")
        String conditional(String key, Boolean wanted) {
            return currentLock();
        }
    }
}
