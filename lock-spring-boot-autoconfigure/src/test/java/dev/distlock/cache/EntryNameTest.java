package dev.distlock.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.distlock.LockRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;

class EntryNameTest {

    private final Cache cache = cache();

    private static Cache cache() {
        RedisCacheConfiguration defaults = RedisCacheConfiguration.defaultCacheConfig();
        defaults.configureKeyConverters(
                converters -> converters.addConverter(Sku.class, String.class, sku -> sku.code));
        return RedisCacheManager.builder(mock(RedisCacheWriter.class))
                .cacheDefaults(defaults)
                .transactionAware()
                .build()
                .getCache("c");
    }

    @Test
    void aNameComesFromTheKeysValueAndNeverItsAddress() {
        assertThat(EntryName.of(cache, 7L)).isEqualTo("cache:c:7");
        assertThat(EntryName.of(cache, "")).isEqualTo("cache:c:");
        assertThat(EntryName.of(cache, new SimpleKey("a", new int[] {1}))).isEqualTo("cache:c:SimpleKey [a, [1]]");
        assertThat(EntryName.of(cache, new long[] {1, 2})).isEqualTo("cache:c:[1, 2]");
        assertThat(EntryName.of(cache, new Object())).isEqualTo("cache:c:java.lang.Object");
    }

    @Test
    void theCachesOwnConvertersApplyAtAnyDepth() {
        assertThat(EntryName.of(cache, new Sku("A17"))).isEqualTo("cache:c:A17");
        assertThat(EntryName.of(cache, Map.of("skus", List.of(new Sku("A17"))))).isEqualTo("cache:c:[skus=[A17]]");
    }

    @Test
    void theOrderOfASetDoesNotMatter() {
        assertThat(EntryName.of(cache, new LinkedHashSet<>(List.of("b", "a")))).isEqualTo("cache:c:[a, b]");
    }

    @Test
    void longKeysGetValidNamesOfTheirOwn() {
        String text = "锁".repeat(5000);
        List<String> names =
                List.of(EntryName.of(cache, text + 1), EntryName.of(cache, text + 1), EntryName.of(cache, text + 2));
        assertThat(LockRequest.of(names).getNames()).hasSize(2);
    }

    static final class Sku {
        final String code;

        Sku(String code) {
            this.code = code;
        }
    }
}
