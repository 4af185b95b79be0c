package dev.distlock.aop;

import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static dev.distlock.autoconfigure.TestApplication.occupy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockMode;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.autoconfigure.TestApplication;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class SeveralLocksTest {

    private static final ConfigurableApplicationContext CONTEXT = TestApplication.launcher(Bank.class)
            .properties("distributed-lock.wait-time=0s")
            .run();

    private final Bank bank = CONTEXT.getBean(Bank.class);

    @AfterAll
    static void stop() {
        CONTEXT.close();
    }

    @Test
    void aCollectionOrArrayTakesOneLockForEachDistinctElement() {
        assertThat(bank.all(List.of(9, 7, 9L))).containsExactly("account:7", "account:9");
        assertThat(bank.all(new long[] {9, 7, 9})).containsExactly("account:7", "account:9");
        assertThat(bank.all(new String[] {"7"})).containsExactly("account:7");
        assertThat(bank.transfer(9L, 7L)).containsExactly("account:7", "account:9");
        assertThat(bank.transfer(7L, 7L)).containsExactly("account:7");
    }

    @Test
    void aWrittenListDoesNotHideANull() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bank.transfer(7L, null))
                .withMessageContaining("#to is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bank.prefixed(7L, null))
                .withMessageContaining("#to is null");
    }

    @Test
    void oneBusyElementLeavesTheOthersFree() {
        try (LockHandle taken = occupy(CONTEXT, "account:9")) {
            assertThatExceptionOfType(LockBusyException.class).isThrownBy(() -> bank.transfer(7L, 9L));
            assertThat(isTaken("account:7")).isFalse();
        }
    }

    @Test
    void repeatedAndComposedAnnotationsShareOneHandle() {
        assertThat(bank.audit(true)).containsExactly("books", "ledger", "till", "vault");
    }

    @Test
    void eachAnnotationKeepsItsOwnCondition() {
        assertThat(bank.audit(false)).containsExactly("books", "ledger", "till");
    }

    @Test
    void eachAnnotationKeepsItsOwnTerms() {
        LockTemplate locks = CONTEXT.getBean(LockTemplate.class);
        try (LockHandle reader = locks.acquire(LockRequest.of("books").shared())) {
            assertThat(bank.audit(true)).contains("books");
        }
        try (LockHandle reader = locks.acquire(LockRequest.of("ledger").shared())) {
            assertThatExceptionOfType(LockBusyException.class).isThrownBy(() -> bank.audit(true));
        }
    }

    @Test
    void theAnnotationWhoseLockWasBusyDecidesAndTheOthersAreFreeByThen() {
        try (LockHandle taken = occupy(CONTEXT, "vault")) {
            assertThat(bank.audit(true)).containsExactly("vault is busy", "till is free");
        }
        try (LockHandle taken = occupy(CONTEXT, "till")) {
            assertThatExceptionOfType(LockBusyException.class).isThrownBy(() -> bank.audit(true));
        }
    }

    @Test
    void annotationsInOppositeOrdersNeverDeadlock() {
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> IntStream.range(0, 200).forEach(i -> bank.swap("a", "b")));
        IntStream.range(0, 200).forEach(i -> bank.swap("b", "a"));
        other.join();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @DistributedLock(name = "ledger")
    @DistributedLock(name = "books", mode = LockMode.SHARED)
    @interface Bookkeeping {}

    static class Bank {
        @DistributedLock(name = "account", key = "#ids")
        List<String> all(Object ids) {
            return LockHandle.current().names();
        }

        @DistributedLock(name = "account", key = "{#from, #to}")
        List<String> transfer(Long from, Long to) {
            return LockHandle.current().names();
        }

        @DistributedLock(key = "{'from:' + #from, 'to:' + #to}")
        void prefixed(Long from, Long to) {}

        @Bookkeeping
        @DistributedLock(name = "till")
        @DistributedLock(name = "vault", condition = "#deep", fallback = "postpone")
        List<String> audit(boolean deep) {
            return LockHandle.current().names();
        }

        List<String> postpone(boolean deep, LockBusyException busy) {
            return List.of(busy.getLockName() + " is busy", isTaken("till") ? "till is taken" : "till is free");
        }

        @DistributedLock(key = "#first", waitTime = "30s")
        @DistributedLock(key = "#second", waitTime = "30s")
        void swap(String first, String second) {}
    }
}
