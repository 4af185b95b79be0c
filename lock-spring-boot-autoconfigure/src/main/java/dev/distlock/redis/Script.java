package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;

/** A Lua script that runs a batch of operations, and has a reply for each. The head of its file describes them. */
enum Script {
    LOCKS("locks.lua"),
    RATES("rates.lua");

    final String file;

    @SuppressWarnings("ImmutableEnumChecker") // Never changed, and a copy would cost every call.
    private final byte[] text;

    @SuppressWarnings("ImmutableEnumChecker")
    private final byte[] digest;

    Script(String file) {
        this.file = "dev/distlock/redis/" + file;
        RedisScript<?> script = RedisScript.of(new ClassPathResource(this.file, Script.class.getClassLoader()));
        this.text = script.getScriptAsString().getBytes(UTF_8);
        this.digest = script.getSha1().getBytes(UTF_8);
    }

    /**
     * One call for a batch of operations.
     *
     * @param counter a last key, if any
     * @param loaded whether the server is thought to have the script
     * @param header the arguments that go before those of the operations
     */
    AsyncCommand<String, String, List<Object>> call(
            List<Operation<?>> batch, byte @Nullable [] counter, boolean loaded, Consumer<CommandArgs<?, ?>> header) {
        CommandArgs<String, String> args = new CommandArgs<>(StringCodec.UTF8)
                .add(loaded ? digest : text)
                .add(batch.size() + (counter == null ? 0L : 1L));
        batch.forEach(operation -> args.add(operation.key));
        if (counter != null) {
            args.add(counter);
        }
        header.accept(args);
        for (Operation<?> operation : batch) {
            for (byte[] argument : operation.arguments) {
                args.add(argument);
            }
        }
        CommandType type = loaded ? CommandType.EVALSHA : CommandType.EVAL;
        return new AsyncCommand<>(new Command<>(type, new NestedMultiOutput<>(StringCodec.UTF8), args));
    }
}
