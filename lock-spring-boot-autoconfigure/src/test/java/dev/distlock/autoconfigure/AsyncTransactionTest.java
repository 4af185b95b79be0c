package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Futures, and the transactions that belong to a thread. */
class AsyncTransactionTest {

    private static final ConfigurableApplicationContext CONTEXT =
            TestApplication.launcher(Database.class).run();

    private final LockTemplate locks = CONTEXT.getBean(LockTemplate.class);
    private final TransactionTemplate transactions =
            new TransactionTemplate(CONTEXT.getBean(JdbcTransactionManager.class));
    private final String name = UUID.randomUUID().toString();
    private final LockRequest request = LockRequest.of(name).leaseTime(Duration.ofSeconds(1));

    @AfterAll
    static void close() {
        CONTEXT.close();
    }

    @Test
    void aBodyThatHasToWaitStaysInItsCallersTransaction() {
        locks.acquire(request.minHoldTime(Duration.ofMillis(200))).close();
        transactions.executeWithoutResult(status -> {
            CompletableFuture<Boolean> inside = locks.executeAsync(
                    request, lock -> completedFuture(TransactionSynchronizationManager.isActualTransactionActive()));
            assertThat(inside.join()).isTrue();
        });
    }

    @Test
    void theLockOutlivesTheCallersTransaction() {
        transactions.executeWithoutResult(status -> {
            locks.executeAsync(request, lock -> completedFuture("done")).join();
            assertThat(isTaken(name)).isTrue();
        });
        assertThat(isTaken(name)).isFalse();
    }

    @Test
    void aLostLockVetoesTheCommitOfTheSynchronousPart() {
        CompletableFuture<String> afterCommit = new CompletableFuture<>();
        CompletableFuture<Boolean> result = locks.executeAsync(request, lock -> {
            transactions.executeWithoutResult(status -> lose(lock));
            return completedFuture(afterCommit.complete("committed"));
        });
        assertThatThrownBy(result::join).hasCauseInstanceOf(LockLostException.class);
        assertThat(afterCommit).isNotDone();
    }

    @Test
    void aCommittedTransactionIsNotReportedAsFailed() {
        CompletionStage<String> result = locks.executeAsync(request, lock -> {
            transactions.executeWithoutResult(status -> {});
            lose(lock);
            return completedFuture("done");
        });
        assertThat(result.toCompletableFuture().join()).isEqualTo("done");
    }

    /** Waits with no blocking call, which the loss would interrupt. */
    private void lose(LockHandle lock) {
        CompletableFuture.runAsync(() -> {
                    REDIS.commands().del("lock:" + name);
                    await().until(() -> !lock.isHeld());
                })
                .join();
    }

    static class Database {
        @Bean
        JdbcTransactionManager transactionManager() {
            return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        }
    }
}
