package dev.distlock.aop;

import static dev.distlock.core.Fleet.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.DistributedLock;
import dev.distlock.IdempotencyConflictException;
import dev.distlock.Idempotent;
import dev.distlock.LockLostException;
import dev.distlock.LockTemplate;
import dev.distlock.OnBusy;
import dev.distlock.autoconfigure.TestApplication;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class IdempotentMethodTest {

    @AutoClose
    static final ConfigurableApplicationContext CONTEXT = TestApplication.launcher(
                    Database.class, Payments.class, Receipts.class)
            .run();

    final Payments payments = CONTEXT.getBean(Payments.class);
    final JdbcTransactionManager manager = CONTEXT.getBean(JdbcTransactionManager.class);
    final TransactionTemplate transactions = new TransactionTemplate(manager);
    final String key = UUID.randomUUID().toString();
    final AtomicInteger runs = new AtomicInteger();
    final Supplier<Receipt> work = () -> new Receipt(runs.incrementAndGet());

    record Receipt(int number) {}

    @Test
    void everyShapeOfMethodRunsOnceAndGivesItsDeclaredType() throws Exception {
        for (int round = 0; round < 2; round++) {
            assertThat(payments.plain(key, work)).isEqualTo(new Receipt(1));
            assertThat(payments.future(key, work).join()).containsExactly(new Receipt(2));
            assertThat(payments.async(key, work).get()).isEqualTo(new Receipt(3));
            assertThat(payments.mono(key, Mono.fromSupplier(work)).block()).isEqualTo(new Receipt(4));
            assertThat(payments.single(key, work).blockingGet()).isEqualTo(new Receipt(5));
            assertThat(CONTEXT.getBean(Receipts.class).generic(key, work)).isEqualTo(new Receipt(6));
            payments.nothing(key, work);
            payments.completable(key, work).blockingAwait();
        }
        assertThat(runs).hasValue(8);
    }

    @Test
    void aFailedOrCancelledSubscriptionLeavesTheKeyFree() {
        assertThatThrownBy(() -> payments.mono(key, Mono.error(new IllegalStateException("declined")))
                        .block())
                .hasMessage("declined");
        CountDownLatch began = new CountDownLatch(1);
        Disposable running = payments.mono(key, Mono.<Receipt>never().doOnSubscribe(any -> began.countDown()))
                .subscribe();
        await().until(() -> began.getCount() == 0);
        running.dispose();

        assertThat(payments.mono(key, Mono.fromSupplier(work)).block()).isEqualTo(new Receipt(1));
    }

    @Test
    void aCachedCallOutlivesACancelAndIsRecorded() {
        CompletableFuture<Receipt> first = new CompletableFuture<>();
        Disposable running = payments.mono(key, Mono.fromFuture(first)).cache().subscribe();
        await().until(() -> first.getNumberOfDependents() > 0);
        running.dispose();
        CompletableFuture<Receipt> duplicate =
                payments.mono(key, Mono.fromSupplier(work)).toFuture();
        first.complete(new Receipt(7));

        assertThat(duplicate.join()).isEqualTo(new Receipt(7));
    }

    @Test
    void theResultIsRecordedOnlyAfterTheCallersCommit() {
        CompletableFuture<Receipt> duplicate = transactions.execute(status -> {
            payments.plain(key, work);
            assertThat(payments.plain(key, work))
                    .as("a duplicate in the same transaction")
                    .isEqualTo(new Receipt(1));
            assertThat(TestApplication.REDIS.commands().type("lock:~distlock:once:payment:" + key))
                    .isEqualTo("hash");
            return CompletableFuture.supplyAsync(() -> payments.plain(key, work));
        });
        assertThat(duplicate.join()).isEqualTo(new Receipt(1));
    }

    @Test
    void theCallersRollbackLeavesTheKeyFree() {
        transactions.executeWithoutResult(status -> {
            payments.plain(key, work);
            payments.future(key, work).join();
            status.setRollbackOnly();
        });
        assertThat(payments.plain(key, work)).isEqualTo(new Receipt(3));
        assertThat(payments.future(key, work).join()).containsExactly(new Receipt(4));
    }

    @Test
    void aRollbackToAnEarlierSavepointLeavesTheKeyFreeAndOneToALaterDoesNot() {
        TransactionTemplate nested = propagating(TransactionDefinition.PROPAGATION_NESTED);
        transactions.executeWithoutResult(outer -> {
            nested.executeWithoutResult(inner -> {
                payments.plain(key, work);
                inner.setRollbackOnly();
            });
            payments.plain(key, work);
            nested.executeWithoutResult(TransactionStatus::setRollbackOnly);
        });
        assertThat(payments.plain(key, work)).isEqualTo(new Receipt(2));
    }

    @Test
    void aQuietRollbackOfTheMethodsOwnTransactionLeavesTheKeyFree() {
        Supplier<Receipt> undone = () -> {
            propagating(TransactionDefinition.PROPAGATION_REQUIRES_NEW).executeWithoutResult(audit -> {});
            TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
            return work.get();
        };
        payments.plain(key, undone);
        payments.locked(key, undone).join();

        assertThat(payments.plain(key, work)).isEqualTo(new Receipt(3));
        assertThat(payments.locked(key, work).join()).isEqualTo(new Receipt(4));
    }

    @Test
    void workThatGetsOverAFailedSideTransactionStandsWithItsCallersCommit() {
        Supplier<Receipt> audited = () -> {
            assertThatThrownBy(() -> propagating(TransactionDefinition.PROPAGATION_REQUIRES_NEW)
                            .executeWithoutResult(audit -> {
                                throw new IllegalStateException("no audit");
                            }))
                    .hasMessage("no audit");
            return work.get();
        };

        transactions.executeWithoutResult(caller -> payments.plain(key, audited));

        assertThat(payments.plain(key, work)).isEqualTo(new Receipt(1));
    }

    @Test
    void workThatTakesBackItsOwnTransactionDoesNotStandWithItsCallersCommit() {
        transactions.executeWithoutResult(caller -> payments.nothing(
                key,
                () -> propagating(TransactionDefinition.PROPAGATION_REQUIRES_NEW)
                        .execute(own -> {
                            own.setRollbackOnly();
                            return work.get();
                        })));

        payments.nothing(key, work);

        assertThat(runs).hasValue(2);
    }

    @Test
    void aQuietRollbackOfTheWorksOwnNestedTransactionLeavesTheKeyFree() {
        transactions.executeWithoutResult(outer -> payments.nothing(
                key,
                () -> propagating(TransactionDefinition.PROPAGATION_NESTED).execute(own -> {
                    own.setRollbackOnly();
                    return work.get();
                })));
        payments.nothing(key, work);
        assertThat(runs).hasValue(2);
    }

    @Test
    void workThatHasLostItsKeyCannotCommit() {
        assertThatThrownBy(() -> payments.brief(key, () -> {
                    TestApplication.REDIS.commands().del("lock:~distlock:once:brief:" + key);
                    await().until(Thread::interrupted);
                    return work.get();
                }))
                .satisfies(thrown -> assertThat(Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed())))
                        .hasAtLeastOneElementOfType(LockLostException.class));
        assertThat(payments.brief(key, () -> new Receipt(9))).isEqualTo(new Receipt(9));
    }

    @Test
    void theCurrentHandleIsTheLocksAndNeverTheKeys() {
        List<String> seen = new CopyOnWriteArrayList<>();
        Supplier<Receipt> look = () -> {
            seen.add(TestApplication.currentLock());
            return work.get();
        };
        CONTEXT.getBean(LockTemplate.class).execute("outer", lock -> payments.plain(key, look));
        payments.nothing(key, look);
        payments.locked(key, look).join();
        assertThat(seen).containsExactly("outer", "unlocked", key);
    }

    @Test
    void aFingerprintRefusesTheSameKeyWithOtherArguments() {
        assertThat(payments.charge(key, 5)).isEqualTo(5);
        assertThat(payments.charge(key, 5)).isEqualTo(5);
        assertThatThrownBy(() -> payments.charge(key, 6)).isInstanceOf(IdempotencyConflictException.class);
        assertThat(payments.charge(key, 0)).as("its condition is false").isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> payments.charge(null, 1))
                .withMessageContaining("#key is null");
    }

    @Test
    void whatCannotWorkStopsTheStartInOneReport() {
        TestApplication.assertRefused(
                Mistakes.class,
                "#anything(String): A result of type java.lang.Object",
                "#many(String): It returns a stream of many values",
                "#hidden(String): It is private, so no proxy can intercept it and it would run for every duplicate",
                "#skipping(String): @Idempotent would record a call that found its lock busy",
                "#misspelt(String): retention = \"soon\"",
                "#misspelt(String): fingerprint = \"#nope\"",
                "#misspelt(String): key = \"{#key, 'b'}\". Only a lock takes several keys",
                "#keyless(): key is empty",
                "#caller(): It calls skipping(String) on this");
    }

    private TransactionTemplate propagating(int propagation) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation);
        return template;
    }

    @EnableAsync
    @EnableTransactionManagement
    static class Database {
        @Bean
        JdbcTransactionManager transactionManager() {
            return new JdbcTransactionManager(new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build());
        }
    }

    static class Payments {
        @Idempotent(name = "payment", key = "#key")
        @Transactional
        public Receipt plain(String key, Supplier<Receipt> work) {
            return work.get();
        }

        @Idempotent(name = "brief", key = "#key", leaseTime = "1500MS", retention = "PT1M")
        @Transactional
        public Receipt brief(String key, Supplier<Receipt> work) {
            return work.get();
        }

        @Idempotent(key = "#key")
        public void nothing(String key, Supplier<Receipt> work) {
            var unused = work.get();
        }

        @Idempotent(key = "#key")
        public CompletableFuture<List<Receipt>> future(String key, Supplier<Receipt> work) {
            return CompletableFuture.supplyAsync(() -> List.of(work.get()));
        }

        @Idempotent(key = "#key")
        @DistributedLock(key = "#key")
        @Transactional
        public CompletableFuture<Receipt> locked(String key, Supplier<Receipt> work) {
            return CompletableFuture.completedFuture(work.get());
        }

        @Async
        @Idempotent(key = "#key")
        public Future<Receipt> async(String key, Supplier<Receipt> work) {
            return CompletableFuture.completedFuture(work.get());
        }

        @Idempotent(key = "#key")
        public Mono<Receipt> mono(String key, Mono<Receipt> work) {
            return work;
        }

        @Idempotent(key = "#key")
        public Single<Receipt> single(String key, Supplier<Receipt> work) {
            return Single.fromCallable(work::get);
        }

        @Idempotent(key = "#key")
        public Completable completable(String key, Supplier<Receipt> work) {
            return Completable.fromCallable(work::get);
        }

        @Idempotent(key = "#key", fingerprint = "#amount", condition = "#amount > 0")
        public int charge(String key, int amount) {
            return amount;
        }
    }

    abstract static class Source<T> {
        @Idempotent(key = "#key")
        public T generic(String key, Supplier<T> work) {
            return work.get();
        }
    }

    static class Receipts extends Source<Receipt> {}

    @SuppressWarnings("UnusedMethod")
    static class Mistakes {
        @Idempotent(key = "#key")
        public Object anything(String key) {
            return key;
        }

        @Idempotent(key = "#key")
        public Flux<String> many(String key) {
            return Flux.just(key);
        }

        @Idempotent(key = "#key")
        private String hidden(String key) {
            return key;
        }

        @Idempotent(key = "#key")
        @DistributedLock(onBusy = OnBusy.SKIP)
        public void skipping(String key) {}

        @Idempotent(key = "{#key, 'b'}", retention = "soon", fingerprint = "#nope")
        public void misspelt(String key) {}

        @Idempotent(key = "")
        public void keyless() {}

        public void caller() {
            skipping("a");
        }
    }
}
