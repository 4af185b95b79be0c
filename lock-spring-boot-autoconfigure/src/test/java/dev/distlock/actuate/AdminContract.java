package dev.distlock.actuate;

import static dev.distlock.core.Fleet.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.distlock.LockAdmin;
import dev.distlock.LockHandle;
import dev.distlock.LockPage;
import dev.distlock.LockRequest;
import dev.distlock.LockStatus;
import dev.distlock.core.Contract;
import dev.distlock.core.LockEngine;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an operator sees and does, on every store. */
public interface AdminContract extends Contract {

    /** Every name on every page. */
    static List<String> listAll(LockAdmin admin, String prefix) {
        List<String> names = new ArrayList<>();
        String cursor = null;
        do {
            LockPage page = admin.list(prefix, cursor);
            assertThat(page.locks()).hasSizeLessThan(400);
            page.locks().forEach(lock -> names.add(lock.name()));
            cursor = page.cursor();
        } while (cursor != null);
        return names;
    }

    @Test
    default void operatorSeesWhoHoldsAndWhoWaitsAndFreesTheLockByItsToken() throws Exception {
        LockAdmin admin = new InspectingLockAdmin(client());
        assertThat(admin.inspect(name())).isEmpty();
        Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(1);
        LockHandle held = client().acquire(name());
        var waiter = client().acquireAsync(LockRequest.of(name()).waitTime(Duration.ofMinutes(1)));
        awaitWaiters(name(), 1);

        LockStatus lock = admin.inspect(name()).orElseThrow();

        assertThat(lock.kind()).isEqualTo(LockStatus.Kind.EXCLUSIVE);
        assertThat(lock.holders()).singleElement().satisfies(holder -> {
            assertThat(holder.application()).matches("app-\\d+");
            assertThat(holder.host()).isNotBlank();
            assertThat(holder.pid()).isEqualTo(ProcessHandle.current().pid());
            assertThat(holder.thread()).isEqualTo(Thread.currentThread().getName());
            assertThat(holder.since()).isBetween(before, Instant.now());
            assertThat(holder.leaseLeft()).isPositive();
            assertThat(holder.fencingToken()).isEqualTo(held.fencingToken());
            assertThat(holder.state()).isEqualTo(LockStatus.State.WORKING);
        });
        assertThat(lock.queue())
                .singleElement()
                .satisfies(place -> assertThat(place.application())
                        .isNotEqualTo(lock.holders().get(0).application()));
        assertThat(admin.forceRelease(name(), held.fencingToken() - 1)).isFalse();
        assertThat(held.isHeld()).isTrue();
        assertThat(admin.forceRelease(name(), held.fencingToken())).isTrue();
        waiter.get().close();
        assertThat(held.isHeld()).isFalse();
    }

    @Test
    default void operatorSeesSharedHoldersAndOneThatHasLeft() {
        LockEngine client = client();
        LockAdmin admin = new InspectingLockAdmin(client);
        client.acquire(LockRequest.of(name()).shared().minHoldTime(Duration.ofMinutes(1)))
                .close();
        LockHandle reader = client().acquire(LockRequest.of(name()).shared());

        await().untilAsserted(() -> {
            LockStatus lock = admin.inspect(name()).orElseThrow();
            assertThat(lock.kind()).isEqualTo(LockStatus.Kind.SHARED);
            assertThat(lock.holderCount()).isEqualTo(2);
            assertThat(lock.holders())
                    .extracting(LockStatus.Holder::state)
                    .containsExactly(LockStatus.State.LEFT, LockStatus.State.WORKING);
        });
        admin.inspect(name()).orElseThrow().holders().stream()
                .filter(holder -> holder.state() == LockStatus.State.LEFT)
                .forEach(holder -> admin.forceRelease(name(), holder.fencingToken()));
        reader.close();
    }

    @Test
    default void listingGivesEachLockOfThePrefixInBoundedPages() {
        LockEngine client = client();
        List<String> names =
                IntStream.range(0, 450).mapToObj(i -> name() + ":in:" + i).toList();
        LockHandle listed = client.acquire(LockRequest.of(names).waitTime(Duration.ofMinutes(1)));
        LockHandle other = client.acquire(name() + ":out");

        // Redis repeats a key only when its table shrinks, which needs keys to go during the walk.
        await().untilAsserted(() -> assertThat(listAll(new InspectingLockAdmin(client), name() + ":in:"))
                .containsExactlyInAnyOrderElementsOf(names));
        listed.close();
        other.close();
    }

    @Test
    default void prefixOfAListingIsLiteralText() {
        LockEngine client = client();
        List<String> names = Stream.of("*", "?", "[a]", "\\", "a", "é/日本")
                .map(end -> name() + end)
                .toList();
        LockHandle held = client.acquire(LockRequest.of(names));

        names.forEach(name ->
                assertThat(listAll(new InspectingLockAdmin(client), name)).containsExactly(name));
        held.close();
    }

    @Test
    default void storeThatGrantsLocksIsHealthy() {
        LockEngine client = client();

        await().untilAsserted(() -> assertThat(HealthReport.of(client).status()).isEqualTo("UP"));
    }

    @Test
    default void cursorThatNoPageGaveIsRefused() {
        LockAdmin admin = new InspectingLockAdmin(client());
        Stream<String> forged = Stream.of("", "nonsense", "0 9", "7 1", "0 0 nonsense")
                .map(text -> Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8)));

        Stream.concat(Stream.of("<?>"), forged)
                .forEach(cursor -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> admin.list("", cursor))
                        .withMessageContaining("Start again without a cursor"));
    }
}
