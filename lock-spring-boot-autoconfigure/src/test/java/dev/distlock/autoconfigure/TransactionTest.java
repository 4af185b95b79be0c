package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.distlock.DistributedLock;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRegistry;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.core.CommitGuard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionTest {

    /** A short lease, so that a holder soon learns that its key has gone. */
    private static final ConfigurableApplicationContext CONTEXT = TestApplication.launcher(
                    Database.class, Guarded.class)
            .properties("distributed-lock.lease-time=1500ms")
            .run();

    private static final LockTemplate LOCKS = CONTEXT.getBean(LockTemplate.class);
    private static final Guarded GUARDED = CONTEXT.getBean(Guarded.class);

    private final JdbcTemplate jdbc = CONTEXT.getBean(JdbcTemplate.class);
    private final JdbcTransactionManager transactions = CONTEXT.getBean(JdbcTransactionManager.class);
    private final String name = UUID.randomUUID().toString();

    @AfterAll
    static void stop() {
        CONTEXT.close();
    }

    @Test
    void theLockSurroundsTheMethodsOwnTransaction() {
        List<String> ends = new ArrayList<>();
        GUARDED.inOwnTransaction(name, lock -> afterCommit(() -> ends.add(TestApplication.currentLock())));
        assertThat(ends).containsExactly(name);
        assertThat(isTaken(name)).isFalse();
    }

    @Test
    void theNextHolderSeesTheRowsOfTheMethodsOwnTransaction() {
        List<CompletableFuture<Integer>> next = new ArrayList<>();
        GUARDED.inOwnTransaction(name, lock -> {
            insert();
            next.add(rowsSeenByTheNextHolder());
        });
        assertThat(next.get(0).join()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void theNextHolderSeesTheRowsOfTheCallersTransaction(Way way) {
        List<CompletableFuture<Integer>> next = new ArrayList<>();
        inTransaction(() -> {
            way.locked(name, lock -> insert());
            assertThat(isTaken(name)).isTrue();
            next.add(rowsSeenByTheNextHolder());
        });
        assertThat(next.get(0).join()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aRollbackReleasesTheLock(Way way) {
        assertThatIllegalStateException()
                .isThrownBy(() -> inTransaction(() -> {
                    way.locked(name, lock -> insert());
                    throw new IllegalStateException();
                }));
        assertThat(isTaken(name)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void takingTheLockAgainInTheCallersTransactionReenters(Way way) {
        List<Long> tokens = new ArrayList<>();
        inTransaction(() -> {
            way.locked(name, lock -> tokens.add(lock.fencingToken()));
            way.locked(name, lock -> tokens.add(lock.fencingToken()));
        });
        assertThat(tokens).containsExactly(tokens.get(0), tokens.get(0));
        assertThat(isTaken(name)).isFalse();
    }

    @Test
    void aLossRollsBackTheMethodsOwnTransaction() {
        assertThatExceptionOfType(LockLostException.class)
                .isThrownBy(() -> GUARDED.inOwnTransaction(name, lock -> {
                    insert();
                    lose(lock);
                }));
        assertThat(rows()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aLossRollsBackATransactionInsideTheLock(Way way) {
        assertThatExceptionOfType(LockLostException.class)
                .isThrownBy(() -> way.locked(
                        name,
                        lock -> inTransaction(() -> {
                            insert();
                            lose(lock);
                        })));
        assertThat(rows()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aLossAfterTheBodyRollsBackTheCallersTransaction(Way way) {
        assertThatExceptionOfType(LockLostException.class)
                .isThrownBy(() -> inTransaction(() -> {
                    way.locked(name, lock -> insert());
                    loseUnwatched();
                }));
        assertThat(rows()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aLossRollsBackTheCallersTransactionEvenIfTheCallerSwallowsIt(Way way) {
        assertThatExceptionOfType(LockLostException.class)
                .isThrownBy(() -> inTransaction(() -> assertThatExceptionOfType(LockLostException.class)
                        .isThrownBy(() -> way.locked(name, lock -> {
                            insert();
                            lose(lock);
                        }))));
        assertThat(rows()).isZero();
    }

    @Test
    void theMethodsOwnCommittedTransactionIsNeverReportedAsFailed() {
        GUARDED.inOwnTransaction(name, lock -> {
            insert();
            afterCommit(() -> lose(lock));
        });
        assertThat(rows()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionThatCommittedInsideTheLockIsNeverReportedAsFailed(Way way) {
        way.locked(name, lock -> {
            inTransaction(this::insert);
            lose(lock);
        });
        assertThat(rows()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void theCallersCommittedTransactionIsNeverReportedAsFailed(Way way) {
        inTransaction(() -> way.locked(name, lock -> {
            insert();
            afterCommit(this::loseUnwatched);
        }));
        assertThat(rows()).isOne();
    }

    @Test
    void aTransactionManagerGetsOneGuardHoweverOftenItIsProcessed() {
        CONTEXT.getAutowireCapableBeanFactory().initializeBean(transactions, "again");
        assertThat(transactions.getTransactionExecutionListeners())
                .singleElement()
                .isInstanceOf(CommitGuard.class);
    }

    @Test
    void aLostHandleThatIsNeverClosedFailsOneTransactionAndNoMore() {
        var unused = LOCKS.acquire(name);
        loseUnwatched();

        assertThatExceptionOfType(LockLostException.class).isThrownBy(() -> inTransaction(this::insert));
        inTransaction(this::insert);

        assertThat(rows()).isOne();
    }

    @Test
    void aLossWhileWritesAreBeingFlushedRollsThemBack() {
        assertThatExceptionOfType(LockLostException.class)
                .isThrownBy(() -> Way.EXECUTE.locked(
                        name,
                        lock -> inTransaction(() -> {
                            insert();
                            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                                @Override
                                public void flush() {
                                    lose(lock);
                                }
                            });
                        })));
        assertThat(rows()).isZero();
    }

    @Test
    void aLossThatOnlyAnotherThreadHasSeenStillVetoesUnderABareHandle() {
        LockHandle lock = LOCKS.acquire(name);
        CompletableFuture.runAsync(() -> lose(lock)).join();

        assertThatExceptionOfType(LockLostException.class).isThrownBy(() -> inTransaction(this::insert));
        assertThatExceptionOfType(LockLostException.class).isThrownBy(lock::close);
        assertThat(rows()).isZero();
    }

    @Test
    void aReadAfterALossDoesNotMakeACommittedWriteLookFailed() {
        TransactionTemplate reading = new TransactionTemplate(transactions);
        reading.setReadOnly(true);

        Integer seen = LOCKS.execute(name, lock -> {
            inTransaction(this::insert);
            lose(lock);
            return reading.execute(status -> rows());
        });

        assertThat(seen).isOne();
    }

    @Test
    void aLockThatOnlyTheTransactionKeepsIsLentToOneBareHandleAtATime() {
        inTransaction(() -> {
            LOCKS.acquire(name).close();
            try (LockHandle again = LOCKS.acquire(name)) {
                assertThat(LOCKS.tryAcquire(LockRequest.of(again.names()).waitTime(Duration.ofHours(1))))
                        .isEmpty();
            }
        });
    }

    private void inTransaction(Runnable work) {
        new TransactionTemplate(transactions).executeWithoutResult(status -> work.run());
    }

    private void insert() {
        jdbc.update("insert into sale values (?)", name);
    }

    private int rows() {
        return jdbc.queryForObject("select count(*) from sale where name = ?", Integer.class, name);
    }

    private CompletableFuture<Integer> rowsSeenByTheNextHolder() {
        return CompletableFuture.supplyAsync(() -> LOCKS.execute(name, lock -> rows()));
    }

    private void lose(LockHandle lock) {
        REDIS.commands().del("lock:" + name);
        // Not Awaitility, which would end at the interrupt that the loss brings.
        long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
        while (lock.isHeld() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(1_000_000);
        }
        assertThat(lock.isHeld()).isFalse();
    }

    /** With no open handle to ask, the sign of the loss is that this JVM lets another caller in. */
    private void loseUnwatched() {
        REDIS.commands().del("lock:" + name);
        CompletableFuture.runAsync(() -> LOCKS.acquire(name).close()).join();
    }

    private static void afterCommit(Runnable action) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                action.run();
            }
        });
    }

    enum Way {
        ANNOTATION {
            @Override
            void locked(String name, Consumer<LockHandle> body) {
                GUARDED.run(name, body);
            }
        },
        EXECUTE {
            @Override
            void locked(String name, Consumer<LockHandle> body) {
                LOCKS.execute(name, lock -> {
                    body.accept(lock);
                    return null;
                });
            }
        },
        BARE_HANDLE {
            @Override
            void locked(String name, Consumer<LockHandle> body) {
                try (LockHandle lock = LOCKS.acquire(name)) {
                    body.accept(lock);
                }
            }
        },
        JDK_LOCK {
            @Override
            void locked(String name, Consumer<LockHandle> body) {
                Lock lock = CONTEXT.getBean(LockRegistry.class).obtain(name);
                lock.lock();
                try {
                    body.accept(LockHandle.current());
                } finally {
                    lock.unlock();
                }
            }
        };

        abstract void locked(String name, Consumer<LockHandle> body);
    }

    static class Guarded {
        @DistributedLock(key = "#name")
        public void run(String name, Consumer<LockHandle> body) {
            body.accept(LockHandle.current());
        }

        @Transactional
        @DistributedLock(key = "#name")
        public void inOwnTransaction(String name, Consumer<LockHandle> body) {
            body.accept(LockHandle.current());
        }
    }

    @EnableTransactionManagement
    static class Database {
        @Bean
        DataSource dataSource() {
            return new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build();
        }

        @Bean
        JdbcTemplate jdbc(DataSource dataSource) {
            JdbcTemplate jdbc = new JdbcTemplate(dataSource);
            jdbc.execute("create table sale (name varchar(40))");
            return jdbc;
        }

        @Bean
        JdbcTransactionManager transactions(DataSource dataSource) {
            JdbcTransactionManager transactions = new JdbcTransactionManager(dataSource);
            transactions.setTransactionExecutionListeners(List.of());
            return transactions;
        }
    }
}
