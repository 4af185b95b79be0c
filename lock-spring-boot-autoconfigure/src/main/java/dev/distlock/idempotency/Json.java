package dev.distlock.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import java.lang.reflect.Type;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.module.SimpleModule;

/** Turns results into JSON and back. The mapper is not the application's, whose settings may let data name classes. */
final class Json {

    private static final int LONGEST = 1 << 20;

    static final JsonMapper MAPPER = JsonMapper.builder()
            .findAndAddModules()
            // All of an object's state, also where it has no getter.
            .changeDefaultVisibility(visible -> visible.withFieldVisibility(Visibility.ANY))
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            // Two constants may print alike, and their text may change.
            .disable(EnumFeature.WRITE_ENUMS_USING_TO_STRING, EnumFeature.READ_ENUMS_USING_TO_STRING)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .addModule(new SimpleModule("ordered sets").addAbstractTypeMapping(Set.class, LinkedHashSet.class))
            // A type may gain a field while its records are kept.
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private static final JsonMapper CANONICAL = MAPPER.rebuild()
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED, JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .addModule(new SimpleModule().addSerializer(Set.class, new SortedElements()))
            .build();

    private Json() {}

    static String write(@Nullable Object result, Type type) {
        String json = ResultTypes.isEmpty(type)
                ? "null"
                : MAPPER.writeValueAsString(result == null ? null : new Declared(result, MAPPER.constructType(type)));
        Assert.isTrue(json.length() <= LONGEST, "The result is over a million characters as JSON.");
        return json;
    }

    @SuppressWarnings({"NullAway", "TypeParameterUnusedInFormals"}) // Null is the result of work that gave null.
    static <T> T read(String json, Type type) {
        return ResultTypes.isEmpty(type) ? null : MAPPER.readValue(json, MAPPER.constructType(type));
    }

    /** Equal for equal values, whatever the order of their maps and sets, or the scale of their decimals. */
    static String digest(Object value) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256")
                            .digest(canonical(value).getBytes(UTF_8)));
        } catch (JacksonException | NoSuchAlgorithmException e) {
            throw new IllegalArgumentException("The fingerprint cannot be written as JSON. Make it of plain data.", e);
        }
    }

    private static String canonical(@Nullable Object value) {
        return CANONICAL.writeValueAsString(CANONICAL.valueToTree(value));
    }

    /**
     * Only the declared type knows that the elements of a generic value need their subtype's name. Jackson's
     * {@code writerFor} would also cut each value down to what its interface shows.
     */
    private record Declared(Object value, JavaType type) implements JacksonSerializable {
        @Override
        public void serialize(JsonGenerator out, SerializationContext context) {
            JavaType actual = type.hasGenericTypes()
                    ? context.constructSpecializedType(type, value.getClass())
                    : context.constructType(value.getClass());
            context.findTypedValueSerializer(actual, false).serialize(value, out, context);
        }

        @Override
        public void serializeWithType(JsonGenerator out, SerializationContext context, TypeSerializer unused) {
            serialize(out, context);
        }
    }

    @SuppressWarnings("rawtypes") // Registered by its class.
    private static final class SortedElements extends ValueSerializer<Set> {
        @Override
        public void serialize(Set set, JsonGenerator out, SerializationContext context) {
            context.writeValue(
                    out, ((Set<?>) set).stream().map(Json::canonical).sorted().toList());
        }
    }
}
