package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.REDIS;
import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.distlock.DistributedLock;
import dev.distlock.IdempotencyTemplate;
import dev.distlock.IdempotentRequest;
import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.ReactiveLockTemplate;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class ReactiveTransactionTest {

    private static final ConnectionFactory H2 = ConnectionFactories.get("r2dbc:h2:mem:///reactive;DB_CLOSE_DELAY=-1");
    private static final DatabaseClient SQL = DatabaseClient.create(H2);
    private static final ConfigurableApplicationContext CONTEXT =
            TestApplication.launcher(Database.class, Ledger.class).run();

    private final Ledger ledger = CONTEXT.getBean(Ledger.class);
    private final TransactionalOperator operator = CONTEXT.getBean(TransactionalOperator.class);
    private final ReactiveLockTemplate locks = CONTEXT.getBean(ReactiveLockTemplate.class);
    private final String name = UUID.randomUUID().toString();
    private final LockRequest request = LockRequest.of(name).leaseTime(Duration.ofSeconds(1));
    private final Mono<Void> insert =
            SQL.sql("insert into entry values ('" + name + "')").then();

    /** Where the transaction begins. */
    enum Begun {
        ON_THE_METHOD,
        DEEP_INSIDE,
        BY_AN_OPERATOR,
        BY_THE_CALLER
    }

    @BeforeAll
    static void createTable() {
        SQL.sql("create table entry (name varchar)").then().block();
    }

    @AfterAll
    static void close() {
        CONTEXT.close();
    }

    @ParameterizedTest
    @EnumSource
    void theCommitIsInsideTheLock(Begun begun) {
        CompletableFuture<Boolean> taken = new CompletableFuture<>();
        locked(begun, insert.then(register(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> afterCommit() {
                        return Mono.fromRunnable(() -> taken.complete(isTaken(name)));
                    }
                })))
                .block();
        assertThat(taken).isCompletedWithValue(true);
        assertThat(rows()).isOne();
        assertThat(isTaken(name)).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aLossDuringTheWorkRollsItBack(Begun begun) {
        Mono<Void> work = insert.then(ReactiveLockTemplate.currentHandle())
                .flatMap(this::lose)
                .then(Mono.never());
        assertThatThrownBy(locked(begun, work)::block).isInstanceOf(LockLostException.class);
        assertThat(rows()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aLossJustBeforeTheCommitVetoesIt(Begun begun) {
        CompletableFuture<Integer> outcome = new CompletableFuture<>();
        Mono<Void> work = ReactiveLockTemplate.currentHandle()
                .flatMap(lock -> register(new First() {
                    @Override
                    public Mono<Void> beforeCommit(boolean readOnly) {
                        // The caller's transaction commits after the handle is closed, and tells only by its veto.
                        return begun == Begun.BY_THE_CALLER ? outliveMaxHold() : lose(lock);
                    }

                    @Override
                    public Mono<Void> afterCompletion(int status) {
                        return Mono.fromRunnable(() -> outcome.complete(status));
                    }
                }))
                .then(insert);
        Mono<Void> call = begun == Begun.BY_THE_CALLER
                ? ledger.transactional(locks.execute(request.maxHoldTime(Duration.ofMillis(500)), work))
                : locked(begun, work);
        assertThatThrownBy(call::block).isInstanceOf(LockLostException.class);
        assertThat(outcome.join()).isEqualTo(TransactionSynchronization.STATUS_ROLLED_BACK);
        assertThat(rows()).isZero();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BY_THE_CALLER")
    void aLossDuringTheCommitDoesNotFailTheCall(Begun begun) {
        Mono<String> work = insert.then(ReactiveLockTemplate.currentHandle())
                .flatMap(lock -> register(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> beforeCompletion() {
                        return lose(lock);
                    }
                }))
                .thenReturn("done");
        assertThat(locked(begun, work).block()).isEqualTo("done");
        assertThat(rows()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void afterACancelTheRollbackEndsBeforeTheLockPassesOn(Begun begun) {
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        CompletableFuture<Void> slowRollback = new CompletableFuture<>();
        Mono<Void> work = insert.then(register(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> beforeCompletion() {
                        return Mono.fromFuture(slowRollback);
                    }
                }))
                .then(Mono.<Void>never().doOnSubscribe(subscription -> written.complete(true)));
        Disposable subscription = locked(begun, work).subscribe();
        written.join();
        subscription.dispose();
        assertThat(CONTEXT.getBean(LockTemplate.class).tryAcquire(request.waitTime(Duration.ofMillis(200))))
                .isEmpty();
        slowRollback.complete(null);
        await().until(() -> !isTaken(name));
        assertThat(rows()).isZero();
    }

    @Test
    void aTransactionEntersAgainTheLockThatItKeeps() {
        Mono<Long> token =
                locks.execute(request, ReactiveLockTemplate.currentHandle().map(LockHandle::fencingToken));
        assertThat(ledger.transactional(token.flatMap(first -> token.map(first::equals)))
                        .block())
                .isTrue();
        assertThat(isTaken(name)).isFalse();
    }

    private <T> Mono<T> locked(Begun begun, Mono<T> work) {
        return switch (begun) {
            case ON_THE_METHOD -> ledger.locked(name, work);
            case DEEP_INSIDE ->
                locks.execute(request, Mono.delay(Duration.ofMillis(1)).then(ledger.transactional(work)));
            case BY_AN_OPERATOR -> locks.execute(request, operator.transactional(work));
            case BY_THE_CALLER -> ledger.transactional(locks.execute(request, work));
        };
    }

    private Mono<Void> lose(LockHandle lock) {
        return Mono.fromFuture(CompletableFuture.runAsync(() -> {
            REDIS.commands().del("lock:" + name);
            await().until(() -> !lock.isHeld());
        }));
    }

    private static Mono<Void> outliveMaxHold() {
        return Mono.delay(Duration.ofMillis(600)).then();
    }

    private static Mono<Void> register(TransactionSynchronization hook) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .doOnNext(transaction -> transaction.registerSynchronization(hook))
                .then();
    }

    private long rows() {
        return SQL.sql("select * from entry where name = '" + name + "'")
                .fetch()
                .all()
                .count()
                .block();
    }

    /** Runs before the library's own hook. */
    private abstract static class First implements TransactionSynchronization, Ordered {
        @Override
        public int getOrder() {
            return 0;
        }
    }

    @EnableTransactionManagement
    static class Database {
        @Bean
        R2dbcTransactionManager transactionManager() {
            return new R2dbcTransactionManager(H2);
        }

        @Bean
        TransactionalOperator operator(R2dbcTransactionManager transactions) {
            return TransactionalOperator.create(transactions);
        }
    }

    static class Ledger {
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public <T> Mono<T> aside(Mono<T> work) {
            return work;
        }

        @Transactional
        @DistributedLock(key = "#name", leaseTime = "1s")
        public <T> Mono<T> locked(String name, Mono<T> work) {
            return work;
        }

        @Transactional
        public <T> Mono<T> transactional(Mono<T> work) {
            return work;
        }
    }

    @Test
    void anIdempotentCallIsRecordedOnlyIfItsTransactionCommits() {
        IdempotencyTemplate.Reactive calls =
                CONTEXT.getBean(IdempotencyTemplate.class).reactive();
        IdempotentRequest<Integer> key = IdempotentRequest.of(name, Integer.class);
        operator.execute(around -> calls.execute(key, Mono.just(1)).doOnNext(result -> around.setRollbackOnly()))
                .blockLast();
        calls.execute(
                        key,
                        operator.execute(inside -> Mono.just(2).doOnNext(result -> inside.setRollbackOnly()))
                                .single())
                .block();

        assertThat(ledger.transactional(calls.execute(key, Mono.just(3))).block())
                .isEqualTo(3);
        assertThat(calls.execute(key, Mono.just(4)).block()).isEqualTo(3);
    }

    @Test
    void aSideTransactionDoesNotDecideWhetherAnIdempotentCallIsRecorded() {
        IdempotencyTemplate.Reactive calls =
                CONTEXT.getBean(IdempotencyTemplate.class).reactive();
        IdempotentRequest<Integer> key = IdempotentRequest.of(name, Integer.class);
        Mono<Integer> undone = operator.execute(
                        own -> ledger.aside(Mono.just(1)).doOnNext(result -> own.setRollbackOnly()))
                .single();
        calls.execute(key, undone).block();
        Mono<Integer> recovered =
                ledger.aside(Mono.<Integer>error(new IllegalStateException())).onErrorReturn(2);

        assertThat(ledger.transactional(calls.execute(key, recovered)).block()).isEqualTo(2);
        assertThat(calls.execute(key, Mono.just(3)).block()).isEqualTo(2);
    }
}
