package dev.distlock.actuate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An object of plain values only, which every version and setting of Jackson writes alike. */
final class Json {

    final Map<String, Object> fields = new LinkedHashMap<>();

    /** Leaves out a null. */
    Json with(String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
        return this;
    }

    <T> Json with(String name, List<T> items, Function<T, Json> form) {
        return with(name, items.stream().map(item -> form.apply(item).fields).toList());
    }
}
