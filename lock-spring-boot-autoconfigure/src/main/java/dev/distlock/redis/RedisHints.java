package dev.distlock.redis;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;

/** Keeps in a native image the scripts, and the one field that {@link RedisAddress} reads by reflection. */
final class RedisHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        for (Script script : Script.values()) {
            script.files.forEach(hints.resources()::registerResource);
        }
        hints.reflection()
                .registerField(Objects.requireNonNull(
                        ReflectionUtils.findField(LettuceConnectionFactory.class, RedisAddress.SERVERS_FIELD)));
    }
}
