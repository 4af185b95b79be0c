package dev.distlock.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.core.Answer;
import dev.distlock.core.LockStore;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.data.redis.core.script.RedisScript;

/**
 * Drives the script in a real Redis, and the state machine in memory as its reference model, through the same random
 * history. The script's one reading of the clock is replaced, so that the history can move time.
 */
class ScriptAgreementTest {

    private static final String KEY = "lock";

    /** So far ahead that Redis expires no key by its own clock. */
    private static final long START = 4_000_000_000_000L;

    enum Verb {
        ACQUIRE,
        TRY_ONCE,
        RENEW,
        RELEASE,
        LINGER
    }

    record Step(Verb verb, int claim, long millis, long pause) {}

    private static RedisServer server;
    private static RedisCommands<String, String> redis;
    private static String script;

    private String[] keys = {};

    @BeforeContainer
    static void start() throws IOException {
        server = RedisServer.start();
        redis = server.commands();
        String text = Stream.of(new PathMatchingResourcePatternResolver()
                        .getResources("classpath:dev/distlock/redis/locks/*.lua"))
                .sorted(Comparator.comparing(Resource::getFilename))
                .map(part -> RedisScript.of(part).getScriptAsString())
                .collect(Collectors.joining());
        assertThat(text).containsOnlyOnce("call('TIME')");
        script = redis.scriptLoad(text.replace("call('TIME')", "{ 0, ARGV[#ARGV] }"));
    }

    @AfterContainer
    static void stop() {
        server.close();
    }

    /** What each of eight claims asks for. */
    @Provide
    Arbitrary<List<Integer>> permits() {
        return Arbitraries.of(List.of(1), List.of(0, 0, 1), List.of(3), List.of(0, 1, 2, 2, 3))
                .flatMap(kinds -> Arbitraries.of(kinds).list().ofSize(8));
    }

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Verb> verbs = Arbitraries.oneOf(Arbitraries.just(Verb.ACQUIRE), Arbitraries.of(Verb.class));
        return Combinators.combine(
                        verbs,
                        Arbitraries.integers().between(0, 7),
                        Arbitraries.of(100L, 1000L, 5000L),
                        Arbitraries.of(0L, 1L, 2L, 50L, 100L, 900L, 2000L))
                .as(Step::new)
                .list()
                .ofMinSize(30)
                .ofMaxSize(120);
    }

    @Property(tries = 300, seed = "20270104")
    void scriptAndModelAgree(
            @ForAll("permits") List<Integer> permits,
            @ForAll("histories") List<Step> history,
            @ForAll boolean evicting) {
        keys = evicting ? new String[] {KEY, "counter", "ledger"} : new String[] {KEY, "counter"};
        redis.flushall();
        long[] now = {START};
        long[] lastToken = {0};
        Map<String, Long> tokens = new HashMap<>();
        List<String> grantedInTurn = new ArrayList<>();
        LockState<String> model = new LockState<>(
                () -> lastToken[0] = Math.max(lastToken[0] + 1, now[0] * 1000), (claim, attempt, token) -> {
                    if (token > 0) {
                        tokens.put(claim, token);
                        grantedInTurn.add(claim);
                    }
                });

        for (Step step : history) {
            now[0] += step.pause();
            String claim = "client:" + step.claim();
            int asked = permits.get(step.claim());
            grantedInTurn.clear();
            Object expected;
            Object actual;
            if (step.verb() == Verb.ACQUIRE || step.verb() == Verb.TRY_ONCE) {
                int attempt = step.verb() == Verb.ACQUIRE ? 1 : LockStore.ONCE;
                expected = outline(model.acquire(claim, asked, step.millis(), attempt, "", now[0]));
                actual = run("a " + asked + " " + step.millis() + " " + attempt, claim, "thread", now[0]);
            } else if (step.verb() == Verb.RENEW) {
                long token = tokens.getOrDefault(claim, 1L);
                expected = model.renew(claim, step.millis(), token, "", now[0]) instanceof Answer.Granted ? token : 0;
                actual = run("n " + asked + " " + step.millis() + " 0", claim, token + " thread", now[0]);
            } else {
                long linger = step.verb() == Verb.LINGER ? step.millis() : 0;
                expected = model.release(claim, linger, now[0]) ? 1L : 0L;
                actual = run("r 0 " + linger + " 0", claim, "0", now[0]);
            }
            assertThat(actual).as("the reply to %s", step).isEqualTo(expected);
            if (expected instanceof Long token && token > 1) {
                tokens.put(claim, token);
            }
            Map<String, String> hash = redis.hgetall(KEY);
            grantedInTurn.forEach(
                    waiter -> assertThat(hash.get(waiter)).matches("h \\d+ " + tokens.get(waiter) + " .*"));
            assertThat(entries(hash, "w ")).hasSize(model.waiting());
            assertSound(hash, permits, now[0]);
            // The ledger restores holders, and not the queue.
            if (evicting && model.waiting() == 0) {
                redis.del(KEY);
            }
        }

        for (int claim = 0; claim < permits.size(); claim++) {
            run("r 0 0 0", "client:" + claim, "0", now[0]);
        }
        assertThat(redis.exists(KEY, "ledger")).isZero();
    }

    /** What must hold whatever the model says: holders fit together, the key outlives them, and no link dangles. */
    private static void assertSound(Map<String, String> hash, List<Integer> permits, long now) {
        List<Integer> holders = entries(hash, "h ").stream()
                .filter(claim -> expiry(hash.get(claim)) > now)
                .map(claim -> permits.get(Integer.parseInt(claim.substring("client:".length()))))
                .toList();
        assertThat(holders).allMatch(asked -> asked.equals(holders.get(0)) && (asked == 0 || holders.size() <= asked));
        // The wall clock is read last, so that a slow reply can only make the key seem to live longer.
        long keyExpiry = redis.pttl(KEY) + System.currentTimeMillis() + 2;
        hash.forEach((field, value) -> {
            if (field.startsWith("client:")) {
                assertThat(Math.max(keyExpiry, now)).isGreaterThanOrEqualTo(expiry(value));
            } else if (!field.equals("mode")) {
                assertThat(hash.get(field.substring(1))).startsWith(field.startsWith("!") ? "h " : "w ");
            }
        });
    }

    private static List<String> entries(Map<String, String> hash, String kind) {
        return hash.keySet().stream()
                .filter(field -> hash.get(field).startsWith(kind))
                .toList();
    }

    private static long expiry(String entry) {
        return Long.parseLong(entry.split(" ", -1)[1]);
    }

    private Object run(String terms, String claim, String detail, long now) {
        List<Object> replies = redis.evalsha(
                script,
                ScriptOutputType.MULTI,
                keys,
                "1",
                "app ",
                "" + LockStore.PLACE.toMillis(),
                terms,
                claim,
                detail,
                "0",
                "" + now * 1000);
        return replies.get(0) instanceof List<?> refusal
                ? refusal.get(0).equals("busy") ? "busy" : refusal.get(0) + " " + refusal.get(1)
                : replies.get(0);
    }

    private static Object outline(Answer answer) {
        if (answer instanceof Answer.Granted grant) {
            return grant.token();
        }
        return answer instanceof Answer.Mismatch mismatch ? "permits " + mismatch.permits() : "busy";
    }
}
