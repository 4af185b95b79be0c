package dev.distlock.autoconfigure;

import static dev.distlock.autoconfigure.TestApplication.isTaken;
import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.fork;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockAdmin;
import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import io.r2dbc.spi.ConnectionFactories;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** Holders that are forced out while the database is slow to commit. They run side by side, to share the waits. */
class ForcedCommitTest {

    private final Semaphore committing = new Semaphore(0);
    private final CompletableFuture<Void> databaseAnswers = new CompletableFuture<>();

    @Test
    void aForcedLockPassesOnOnlyAfterTheCommitOrTheLease() {
        TestApplication.runner()
                .withBean(PlatformTransactionManager.class, SlowJdbc::new)
                .run(context -> {
                    try {
                        forceOutDuringCommits(context);
                    } finally {
                        databaseAnswers.complete(null);
                    }
                });
    }

    private void forceOutDuringCommits(ApplicationContext context) throws Exception {
        LockTemplate locks = context.getBean(LockTemplate.class);
        TransactionTemplate bean = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
        TransactionTemplate noBean = new TransactionTemplate(new SlowJdbc());
        List<String> names = List.of("forced:body", "forced:bare", "forced:kept", "forced:reactive");
        List<Future<?>> calls = List.of(
                fork(() -> locks.execute(lasting("forced:body"), lock -> bean.execute(status -> "done"))),
                fork(() -> {
                    LockHandle neverClosed = locks.acquire(lasting("forced:bare"));
                    return bean.execute(status -> neverClosed.isHeld());
                }),
                fork(() -> noBean.execute(status -> locks.execute(lasting("forced:kept"), lock -> "done"))),
                TransactionalOperator.create(new SlowR2dbc())
                        .transactional(locks.reactive().execute(lasting("forced:reactive"), Mono.just("done")))
                        .toFuture(),
                fork(() -> locks.execute(
                        LockRequest.of("forced:brief").leaseTime(ofSeconds(2)),
                        lock -> bean.execute(status -> "done"))));
        await().until(() -> committing.availablePermits() == calls.size());

        names.forEach(name -> force(context, name));
        force(context, "forced:brief");

        await().during(ofMillis(1500)).until(() -> names.stream().allMatch(TestApplication::isTaken));
        await().until(() -> !isTaken("forced:brief"));
        databaseAnswers.complete(null);
        for (Future<?> call : calls) {
            assertThat(call).succeedsWithin(ofSeconds(30));
        }
        await().until(() -> names.stream().noneMatch(TestApplication::isTaken));
    }

    private static LockRequest lasting(String name) {
        return LockRequest.of(name).leaseTime(ofHours(1));
    }

    private static void force(ApplicationContext context, String name) {
        LockAdmin admin = context.getBean(LockAdmin.class);
        long token = admin.inspect(name).orElseThrow().holders().get(0).fencingToken();
        assertThat(admin.forceRelease(name, token)).isTrue();
    }

    @SuppressWarnings("serial")
    private final class SlowJdbc extends JdbcTransactionManager {

        SlowJdbc() {
            super(new DriverManagerDataSource("jdbc:h2:mem:"));
        }

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            committing.release();
            databaseAnswers.join();
            super.doCommit(status);
        }
    }

    @SuppressWarnings("serial")
    private final class SlowR2dbc extends R2dbcTransactionManager {

        SlowR2dbc() {
            super(ConnectionFactories.get("r2dbc:h2:mem:///forced"));
        }

        @Override
        protected Mono<Void> doCommit(
                TransactionSynchronizationManager transaction, GenericReactiveTransaction status) {
            committing.release();
            return Mono.fromFuture(databaseAnswers).then(super.doCommit(transaction, status));
        }
    }
}
