package dev.distlock.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.util.ClassUtils;
import org.springframework.util.CollectionUtils;
import org.springframework.util.DigestUtils;

/**
 * Names the lock of a cache's entry, the same in every JVM. It refuses no key: entries that come to share a name only
 * load one after the other.
 */
final class EntryName {

    /** Within a name's 4 KB in any script. */
    private static final int LONGEST = 1000;

    private static final ConversionService NO_CONVERTERS = new GenericConversionService();

    private EntryName() {}

    static String of(Cache cache, Object key) {
        String entry = cache.getName() + ":" + text(key, convertersOf(cache));
        return "cache:" + (entry.length() <= LONGEST ? entry : DigestUtils.md5DigestAsHex(entry.getBytes(UTF_8)));
    }

    /** A Redis cache accepts any key that the application has given it a converter for. */
    private static ConversionService convertersOf(Cache cache) {
        Cache target = cache instanceof TransactionAwareCacheDecorator decorator ? decorator.getTargetCache() : cache;
        return target instanceof RedisCache redis
                ? redis.getCacheConfiguration().getConversionService()
                : NO_CONVERTERS;
    }

    private static String text(@Nullable Object key, ConversionService converters) {
        if (key == null || key instanceof String) {
            return String.valueOf(key);
        }
        if (key instanceof Map<?, ?> map) {
            return sorted(map.entrySet().stream()
                    .map(entry -> text(entry.getKey(), converters) + "=" + text(entry.getValue(), converters)));
        }
        if (key instanceof Collection<?> parts) {
            return sorted(parts.stream().map(part -> text(part, converters)));
        }
        Class<?> type = key.getClass();
        if (type.isArray()) {
            return text(CollectionUtils.arrayToList(key), converters);
        }
        if (converters.canConvert(type, String.class)) {
            return String.valueOf(converters.convert(key, String.class));
        }
        boolean printsItsAddress =
                ClassUtils.getMethod(type, "toString", new Class<?>[0]).getDeclaringClass() == Object.class;
        return printsItsAddress ? type.getName() : key.toString();
    }

    /** The order of a set or a map may differ between JVMs. */
    private static String sorted(Stream<String> parts) {
        return parts.sorted().toList().toString();
    }
}
