package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.core.LockStore;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;

/** Makes the calls to {@code locks.lua}, whose head describes them. */
final class LockScript {

    static final ClassPathResource SOURCE = new ClassPathResource("locks.lua", LockScript.class);

    private static final RedisScript<?> SCRIPT = RedisScript.of(SOURCE);
    private static final byte[] TEXT = SCRIPT.getScriptAsString().getBytes(UTF_8);
    private static final byte[] DIGEST = SCRIPT.getSha1().getBytes(UTF_8);

    private final byte[] caller;

    LockScript(String caller) {
        this.caller = caller.getBytes(UTF_8);
    }

    /**
     * One call for a batch of operations.
     *
     * @param loaded whether the server is thought to have the script
     * @param granting whether a release may pass the lock on to a waiter
     */
    AsyncCommand<String, String, List<Object>> call(
            List<Operation<?>> batch, byte @Nullable [] counter, boolean loaded, boolean granting) {
        CommandArgs<String, String> args = new CommandArgs<>(StringCodec.UTF8)
                .add(loaded ? DIGEST : TEXT)
                .add(batch.size() + (counter == null ? 0L : 1L));
        batch.forEach(operation -> args.add(operation.key));
        if (counter != null) {
            args.add(counter);
        }
        args.add(batch.size()).add(caller).add(granting ? LockStore.PLACE.toMillis() : 0);
        batch.forEach(
                operation -> args.add(operation.terms).add(operation.claim).add(operation.detail));
        CommandType type = loaded ? CommandType.EVALSHA : CommandType.EVAL;
        return new AsyncCommand<>(new Command<>(type, new NestedMultiOutput<>(StringCodec.UTF8), args));
    }
}
