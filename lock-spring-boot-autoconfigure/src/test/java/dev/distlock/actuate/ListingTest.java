package dev.distlock.actuate;

import static dev.distlock.actuate.AdminContract.listAll;
import static dev.distlock.core.Fleet.NO_GRACE;
import static dev.distlock.core.Fleet.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.distlock.LockAdmin;
import dev.distlock.LockHandle;
import dev.distlock.LockPage;
import dev.distlock.LockRequest;
import dev.distlock.LockUnavailableException;
import dev.distlock.core.Claim;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.LockStore;
import dev.distlock.harness.RedisServer;
import dev.distlock.idempotency.SettlingIdempotencyTemplate;
import dev.distlock.redis.RedisSettings;
import dev.distlock.redlock.RedlockStore;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest {

    /** Raise it with -Dlocks=100000 to see what a long listing costs Redis. */
    private static final int LOCKS = Integer.getInteger("locks", 5000);

    @RegisterExtension
    final Fleet fleet = new Fleet();

    @Test
    void manyLocksAreAllListedAndNoCommandHandlesMoreThanAFewHundred() {
        RedisServer redis = fleet.own(RedisServer.start("--slowlog-max-len", "100000"));
        List<String> names = occupy(Fleet.store(redis.port(), NO_GRACE), LOCKS);
        LockAdmin admin = new InspectingLockAdmin(fleet.client(redis.port()));
        redis.commands().configResetstat();
        redis.commands().slowlogReset();
        redis.commands().configSet("slowlog-log-slower-than", "1000");

        assertThat(listAll(admin, "").stream().sorted().toList()).isEqualTo(names);

        assertThat(calls(redis, "scan")).isGreaterThan(LOCKS / 300);
        assertThat(calls(redis, "evalsha")).isGreaterThan(LOCKS / 300);
        if (System.getProperty("locks") != null) {
            System.out.println(redis.commands().info("commandstats")
                    + redis.commands().info("latencystats") + "Slowest, in microseconds: "
                    + redis.commands().slowlogGet(100_000).stream()
                            .map(entry -> (Long) ((List<?>) entry).get(2))
                            .sorted(Comparator.reverseOrder())
                            .limit(10)
                            .toList());
        }
    }

    @Test
    void pageEndsEvenIfNothingMatches() {
        RedisServer redis = fleet.own(RedisServer.start());
        redis.commands().mset(IntStream.range(0, 40_000).boxed().collect(Collectors.toMap(i -> "other:" + i, i -> "")));

        LockPage page = new InspectingLockAdmin(fleet.client(redis.port())).list("");

        assertThat(page.locks()).isEmpty();
        assertThat(page.cursor()).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[a]*"})
    void onlyLocksUnderTheKeyPrefixAreListed(String keyPrefix) {
        RedisServer redis = fleet.own(RedisServer.start());
        LockEngine client =
                fleet.client(redis.port(), new RedisSettings(keyPrefix, OptionalInt.empty(), Duration.ZERO));
        redis.commands().set(keyPrefix + "session", "secret");
        redis.commands().hset(keyPrefix + "user", "name", "secret");
        LockHandle held = client.acquire("mine");

        new SettlingIdempotencyTemplate(client).execute("running", String.class, () -> {
            assertThat(listAll(new InspectingLockAdmin(client), "")).containsExactly("mine");
            return "done";
        });
        held.close();
    }

    @Test
    void cursorCannotNameAServerOfItsOwn() {
        RedisServer redis = fleet.own(RedisServer.start());
        RedisServer other = fleet.own(RedisServer.start());
        LockAdmin admin = new InspectingLockAdmin(fleet.client(redis.port()));

        assertThat(admin.list("", cursor(redis.address() + " 0")).locks()).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> admin.list("", cursor(other.address() + " 0")));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.list("", cursor(redis.address() + " " + "9".repeat(20))));
    }

    @Test
    void redlockListsEachLockOnceWhicheverMajorityHasItAndFailsWithoutOne() {
        List<RedisServer> nodes =
                Stream.generate(() -> fleet.own(RedisServer.start())).limit(3).toList();
        Supplier<LockStore> store = () -> new RedlockStore(
                nodes.stream().map(node -> Fleet.store(node.port(), NO_GRACE)).toList(), 0);
        LockEngine holder = fleet.client(store.get());
        LockEngine operator = fleet.client(store.get());
        LockAdmin admin = new InspectingLockAdmin(operator);
        List<LockHandle> held = Stream.of("a", "b")
                .map(name -> holder.acquire(LockRequest.of(name).leaseTime(Duration.ofHours(1))))
                .toList();
        await().until(() -> nodes.stream().allMatch(node -> node.commands().exists("lock:a", "lock:b") == 2));
        nodes.get(0).commands().del("lock:a");

        assertThat(listAll(admin, "")).containsExactly("a", "b");
        nodes.get(0).kill();
        assertThat(listAll(admin, "")).containsExactly("a", "b");
        held.forEach(LockHandle::close);
        nodes.get(1).kill();
        assertThatThrownBy(() -> admin.list("")).isInstanceOf(LockUnavailableException.class);
    }

    /** Through the store, so that nothing renews or releases them. */
    private List<String> occupy(LockStore store, int count) {
        fleet.client(store);
        List<String> names =
                IntStream.range(0, count).mapToObj(i -> "order:" + i).sorted().toList();
        for (int from = 0; from < count; from += 500) {
            IntStream.range(from, Math.min(from + 500, count))
                    .mapToObj(i -> store.acquire(new Claim(names.get(i), i + 1L, 1, "main"), 600_000, LockStore.ONCE))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        return names;
    }

    private static int calls(RedisServer redis, String command) {
        Matcher calls = Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
                .matcher(redis.commands().info("commandstats"));
        return calls.find() ? Integer.parseInt(calls.group(1)) : 0;
    }

    private static String cursor(String text) {
        return Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
