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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;

/** A Lua script that runs a batch of operations, and has a reply for each. The head of its first file describes them. */
enum Script {
    LOCKS("locks/1-protocol", "locks/2-machine", "locks/3-shortcuts", "locks/4-ledger", "locks/5-batch") {
        @Override
        void addArguments(CommandArgs<?, ?> args, List<Operation<?>> batch, Context context) {
            Operation<?> first = batch.get(0);
            Deployment deployment = context.deployment();
            boolean counted = first.needsSharedKeys();
            boolean copied = counted && context.ledger().isKept();
            addKeys(args, batch, (counted ? 1 : 0) + (copied ? 1 : 0));
            if (counted) {
                args.add(deployment.keys.counter(first.slot));
            }
            if (copied) {
                args.add(deployment.keys.ledger(first.slot));
            }
            args.add(batch.size()).add(deployment.caller).add(context.granting() ? LockStore.PLACE.toMillis() : 0);
            addOperations(args, batch);
            if (copied) {
                args.add(context.ledger().graceMillis());
            }
        }
    },
    RATES("rates");

    /**
     * What a call depends on besides its operations.
     *
     * @param granting whether waiters may be granted
     */
    record Context(Deployment deployment, Ledger ledger, boolean granting) {}

    @SuppressWarnings("ImmutableEnumChecker")
    final List<ClassPathResource> files;

    @SuppressWarnings("ImmutableEnumChecker") // Never changed, and a copy would cost every call.
    private final byte[] text;

    @SuppressWarnings("ImmutableEnumChecker")
    private final byte[] digest;

    Script(String... parts) {
        this.files = Stream.of(parts)
                .map(part ->
                        new ClassPathResource("dev/distlock/redis/" + part + ".lua", Script.class.getClassLoader()))
                .toList();
        RedisScript<?> script = RedisScript.of(files.stream()
                .map(file -> RedisScript.of(file).getScriptAsString())
                .collect(Collectors.joining()));
        this.text = script.getScriptAsString().getBytes(UTF_8);
        this.digest = script.getSha1().getBytes(UTF_8);
    }

    /**
     * One call for a batch of operations.
     *
     * @param loaded whether the server is thought to have the script
     */
    AsyncCommand<String, String, List<Object>> call(List<Operation<?>> batch, boolean loaded, Context context) {
        CommandArgs<String, String> args = new CommandArgs<>(StringCodec.UTF8).add(loaded ? digest : text);
        addArguments(args, batch, context);
        CommandType type = loaded ? CommandType.EVALSHA : CommandType.EVAL;
        return new AsyncCommand<>(new Command<>(type, new NestedMultiOutput<>(StringCodec.UTF8), args));
    }

    void addArguments(CommandArgs<?, ?> args, List<Operation<?>> batch, Context context) {
        addKeys(args, batch, 0);
        addOperations(args, batch);
    }

    private static void addKeys(CommandArgs<?, ?> args, List<Operation<?>> batch, long toFollow) {
        args.add(batch.size() + toFollow);
        batch.forEach(operation -> args.add(operation.key));
    }

    private static void addOperations(CommandArgs<?, ?> args, List<Operation<?>> batch) {
        for (Operation<?> operation : batch) {
            for (byte[] argument : operation.arguments) {
                args.add(argument);
            }
        }
    }
}
