package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.core.Scan;
import io.lettuce.core.KeyScanArgs;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Scans the primaries one after another, in the order of their addresses. It belongs to the event loop. */
final class KeyWalk {

    /** A primary's address, which is only ever compared with the known ones, and its own cursor. */
    private static final Pattern CURSOR = Pattern.compile("(.+) (\\d{1,20})");

    private static final Pattern GLOB = Pattern.compile("[*?\\[\\]\\\\]");

    private KeyWalk() {}

    static CompletionStage<Scan> step(Deployment deployment, String prefix, @Nullable String cursor) {
        List<Primary> primaries = deployment.primaries();
        List<String> addresses =
                primaries.stream().map(primary -> primary.server.toString()).toList();
        Matcher position = CURSOR.matcher(cursor == null ? addresses.get(0) + " 0" : cursor);
        int index = position.matches() ? addresses.indexOf(position.group(1)) : -1;
        if (index < 0) {
            throw Scan.badCursor();
        }
        String keyPrefix = deployment.settings.keyPrefix();
        ScanArgs hashes = KeyScanArgs.Builder.type("hash")
                .match((GLOB.matcher(keyPrefix + prefix).replaceAll("\\\\$0") + "*").getBytes(UTF_8))
                .limit(Scan.STEP);
        ScanCursor from = ScanCursor.of(unsigned(position.group(2)));
        String following = index + 1 < addresses.size() ? addresses.get(index + 1) + " 0" : null;
        return primaries
                .get(index)
                .ask(redis -> redis.scan(from, hashes))
                .thenApply(found -> new Scan(
                        found.getKeys().stream()
                                .map(key -> key.substring(keyPrefix.length()))
                                .toList(),
                        found.isFinished() ? following : addresses.get(index) + " " + found.getCursor()));
    }

    private static String unsigned(String digits) {
        if (new BigInteger(digits).bitLength() > Long.SIZE) {
            throw Scan.badCursor();
        }
        return digits;
    }
}
