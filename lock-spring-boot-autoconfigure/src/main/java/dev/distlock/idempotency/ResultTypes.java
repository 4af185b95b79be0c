package dev.distlock.idempotency;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.ConcurrentReferenceHashMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonTypeIdResolver;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeDeserializer;

/** Finds out, before any work runs, whether JSON can bring a type back. */
public final class ResultTypes {

    /** Empty for a type that will do. */
    private static final Map<Type, String> FLAWS = new ConcurrentReferenceHashMap<>();

    private final DeserializationContext context = Json.MAPPER._deserializationContext();
    private final Set<JavaType> seen = new HashSet<>();

    private ResultTypes() {}

    /** Throws {@link IllegalArgumentException} for a type that a duplicate could not be given. */
    public static void check(Type type) {
        String flaw = FLAWS.computeIfAbsent(type, ResultTypes::flawOf);
        if (!flaw.isEmpty()) {
            throw new IllegalArgumentException(
                    "A result of type " + type.getTypeName() + " cannot be kept as JSON for duplicates: " + flaw
                            + " Return a record or other plain data, or nothing.");
        }
    }

    static boolean isEmpty(Type type) {
        return type == void.class || type == Void.class;
    }

    private static String flawOf(Type type) {
        try {
            if (!isEmpty(type)) {
                JavaType result = Json.MAPPER.constructType(type);
                new ResultTypes().visit(result, false);
            }
            return "";
        } catch (JacksonException unsuitable) {
            return unsuitable.getOriginalMessage() + ".";
        } catch (LinkageError mismatch) {
            throw new IllegalStateException(
                    "Idempotent calls need jackson-annotations 2.21 or later. Use Spring Boot 3.5.16 or later, or raise that version.",
                    mismatch);
        } catch (IllegalArgumentException unsuitable) {
            return String.valueOf(unsuitable.getMessage());
        }
    }

    /** @param loose whether it is a map's value, where whatever JSON has will do */
    private void visit(JavaType type, boolean loose) {
        String name = type.getRawClass().getSimpleName();
        Assert.isTrue(
                loose || !(type.isJavaLangObject() || type.hasRawClass(Serializable.class)),
                "what is declared as " + name + " would come back as another type.");
        if (!seen.add(type)) {
            return;
        }
        if (type.isMapLikeType()) {
            visitKey(type.getKeyType());
        }
        if (type.getContentType() != null) {
            visit(type.getContentType(), type.isMapLikeType());
        }
        ValueDeserializer<?> reader = context.findNonContextualValueDeserializer(type);
        AnnotatedClass declared = context.introspectBeanDescription(type).getClassInfo();
        if (!visitSubtypes(context.findTypeDeserializer(type), declared, type) || namesNoSubtype(declared)) {
            Assert.isTrue(
                    !(reader instanceof AbstractDeserializer),
                    name + " is abstract, and has no @JsonTypeInfo with named subtypes.");
        }
        if (reader instanceof BeanDeserializerBase bean) {
            Assert.isTrue(
                    !type.getRawClass().getName().startsWith("java.")
                            && (bean.getValueInstantiator().canInstantiate() || type.isAbstract()),
                    name + " has no constructor that JSON can use (a Kotlin class may need jackson-module-kotlin).");
            bean.properties().forEachRemaining(this::visit);
        }
    }

    private void visit(SettableBeanProperty property) {
        if (!visitSubtypes(property.getValueTypeDeserializer(), property.getMember(), property.getType())
                && property.getAnnotation(JsonDeserialize.class) == null) {
            visit(property.getType(), false);
        }
    }

    /** A key is written as its {@code toString()}, which for a record is not what its constructor takes. */
    private void visitKey(JavaType key) {
        context.findKeyDeserializer(key, null);
        if (key.isRecordType()) {
            BeanDescription record = context.introspectBeanDescription(key);
            Assert.isTrue(
                    record.findJsonValueAccessor() != null
                            || record.findJsonKeyAccessor() != null
                            || record.getClassInfo().hasAnnotation(JsonDeserialize.class),
                    key.getRawClass().getSimpleName()
                            + " is the key of a map, and has no @JsonValue to give its text.");
        }
    }

    private boolean namesNoSubtype(AnnotatedClass type) {
        JsonTypeInfo info = type.getAnnotation(JsonTypeInfo.class);
        return info != null
                && info.use() == JsonTypeInfo.Id.NAME
                && info.defaultImpl() == JsonTypeInfo.class
                && !type.hasAnnotation(JsonTypeIdResolver.class)
                && context.getConfig()
                        .getSubtypeResolver()
                        .collectAndResolveSubtypesByTypeId(context.getConfig(), type)
                        .isEmpty();
    }

    /** Says whether the type is polymorphic. */
    private boolean visitSubtypes(@Nullable TypeDeserializer types, Annotated place, JavaType base) {
        JsonTypeInfo info = place.getAnnotation(JsonTypeInfo.class);
        Assert.isTrue(
                info == null || (info.use() != JsonTypeInfo.Id.CLASS && info.use() != JsonTypeInfo.Id.MINIMAL_CLASS),
                "the data would name the class of its " + base.getRawClass().getSimpleName()
                        + "; use JsonTypeInfo.Id.NAME.");
        List<NamedType> subtypes = context.getAnnotationIntrospector().findSubtypes(context.getConfig(), place);
        if (types != null && subtypes != null) {
            subtypes.forEach(subtype -> visit(context.constructType(subtype.getType()), false));
        }
        return types != null;
    }
}
