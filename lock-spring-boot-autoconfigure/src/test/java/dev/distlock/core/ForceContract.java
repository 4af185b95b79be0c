package dev.distlock.core;

import static dev.distlock.core.Fleet.await;
import static dev.distlock.core.Fleet.isFree;
import static dev.distlock.core.Fleet.lossOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** An operator's release of someone else's lock. */
public interface ForceContract extends Contract {

    @Test
    default void aForcedHolderIsToldBeforeTheLockPassesOnThoughItNeverReleases() {
        LockHandle stuck = client().acquire(LockRequest.of(name()).leaseTime(Duration.ofHours(1)));
        CompletableFuture<Long> told = lossOf(stuck);
        var next = client().acquireAsync(LockRequest.of(name()).waitTime(Duration.ofSeconds(30)))
                .thenApply(lock -> {
                    assertThat(stuck.isHeld()).isFalse();
                    assertThat(told).isDone();
                    return lock;
                });
        awaitWaiters(name(), 1);

        assertThat(client().force(name(), stuck.fencingToken()).join()).isTrue();

        try (LockHandle successor = next.join()) {
            assertThatThrownBy(stuck::close)
                    .isInstanceOf(LockLostException.class)
                    .hasMessageContaining("by force");
            assertThat(isFree(client(), name())).isFalse();
            assertThat(successor.fencingToken()).isGreaterThan(stuck.fencingToken());
        }
    }

    @Test
    default void onlyTheHolderWithTheTokenIsForcedOut() {
        LockEngine readers = client();
        LockHandle first = readers.acquire(LockRequest.of(name()).shared());
        try (LockHandle second = readers.acquire(LockRequest.of(name()).shared())) {
            assertThat(client().force(name(), first.fencingToken() / 10).join()).isFalse();
            assertThat(client().force(name(), -1).join()).isFalse();
            assertThat(client().force(name() + " other", first.fencingToken()).join())
                    .isFalse();
            assertThat(first.isHeld()).isTrue();

            client().force(name(), first.fencingToken()).join();

            await().until(() -> !first.isHeld());
            assertThat(second.isHeld()).isTrue();
        }
    }

    @Test
    default void aMinimumHoldWhoseHolderHasLeftIsFreedAtOnce() {
        long token =
                client().execute(LockRequest.of(name()).minHoldTime(Duration.ofHours(1)), LockHandle::fencingToken);
        LockEngine operator = client();
        await().until(() -> operator.inspect(name()).join().holders().get(0).mark() == Occupancy.Mark.LEFT);

        assertThat(operator.force(name(), token).join()).isTrue();

        operator.acquire(name()).close();
    }

    @Test
    default void aHolderThatGotTheLockByLocalHandOffShowsItsOwnToken() {
        LockEngine client = client();
        for (int i = 0; i < 20; i++) {
            LockHandle first = client.acquire(LockRequest.of(name()).leaseTime(Duration.ofHours(1)));
            var next = client.acquireAsync(LockRequest.of(name()).leaseTime(Duration.ofHours(1)));
            first.close();
            try (LockHandle second = next.join()) {
                await().until(() -> client.inspect(name()).join().holders().stream()
                        .anyMatch(holder -> holder.token() == second.fencingToken()));
            }
        }
    }

    @Test
    default void aTokenFromBeforeALocalHandOffDoesNotHitTheNextHolder() {
        LockEngine client = client();
        LockRequest request = LockRequest.of(name()).leaseTime(Duration.ofHours(1));
        for (int i = 0; i < 20; i++) {
            LockHandle first = client.acquire(request);
            var next = client.acquireAsync(request);
            first.close();
            LockHandle second = next.join();

            client.force(name(), first.fencingToken()).join();

            await().until(() -> !second.isHeld()
                    || client.inspect(name()).join().holders().stream()
                            .anyMatch(holder ->
                                    holder.token() == second.fencingToken() && holder.mark() == Occupancy.Mark.NONE));
            assertThat(second.isHeld()).isTrue();

            client.force(name(), second.fencingToken()).join();

            await().until(() -> !second.isHeld());
            assertThatThrownBy(second::close).hasMessageContaining("by force");
        }
    }
}
