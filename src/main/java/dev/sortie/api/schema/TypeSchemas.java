package dev.sortie.api.schema;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sortie.common.Json;
import io.swagger.v3.oas.models.media.Discriminator;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * Derives JSON schemas from Java types, as Jackson reads and writes them, and names those of records and enums.
 * Swagger's own derivation knows nothing of JSpecify's {@code @Nullable}, nor that a request and a reply differ in what
 * they may leave out.
 */
public final class TypeSchemas {
    /** Marks what could not be derived, for a test to find. */
    public static final String UNDESCRIBED = "x-undescribed";

    /** In a request a nullable field may be left out. In a reply it is there, unless {@code @JsonInclude} says otherwise. */
    public enum Direction {
        REQUEST,
        REPLY
    }

    private final Map<String, Schema<?>> named = new TreeMap<>();
    private final Map<String, Object> owners = new HashMap<>();

    /** The schemas that those given out so far refer to. */
    public Map<String, Schema<?>> named() {
        return named;
    }

    public Schema<?> of(Class<?> type, Direction direction) {
        return of(ResolvableType.forClass(type), direction);
    }

    public Schema<?> of(ResolvableType type, Direction direction) {
        return of(type, null, direction);
    }

    /** The schema of a field's values other than null, with its description and limits. */
    public Schema<?> of(RecordField field, Direction direction) {
        Class<?> echoed = field.echoedRequest();
        Schema<?> schema = echoed != null
                ? of(echoed, Direction.REQUEST)
                : of(field.type(), field.component().getAnnotatedType(), direction);
        field.annotate(schema);
        return schema;
    }

    /** Names the choice among objects that are told apart by the text in one property. */
    public Schema<?> choice(String name, String property, Map<String, Schema<?>> byValue) {
        return define(name, byValue.keySet(), () -> {
            Schema<?> choice = new JsonSchema().discriminator(new Discriminator().propertyName(property));
            byValue.forEach((value, object) -> {
                object.addProperty(property, plain("string")._const(value)).addRequiredItem(property);
                Schema<?> reference = define(name + StringUtils.capitalize(value), value, () -> object);
                choice.addOneOfItem(reference).getDiscriminator().mapping(value, reference.get$ref());
            });
            return choice;
        });
    }

    public static Schema<Object> plain(String type) {
        Schema<Object> schema = new JsonSchema();
        schema.addType(type);
        return schema;
    }

    /** {@code annotated} tells which members of a list or a map may be null. */
    private Schema<?> of(ResolvableType type, @Nullable AnnotatedType annotated, Direction direction) {
        Class<?> raw = ClassUtils.primitiveToWrapper(type.toClass());
        if (raw == String.class || raw == Boolean.class) {
            return plain(raw == String.class ? "string" : "boolean");
        }
        if (raw == Integer.class || raw == Long.class) {
            return plain("integer").format(raw == Long.class ? "int64" : "int32");
        }
        if (Number.class.isAssignableFrom(raw)) {
            return plain("number");
        }
        if (raw == Instant.class) {
            return plain("string").format("date-time");
        }
        if (Collection.class.isAssignableFrom(raw)) {
            return plain("array").items(member(type, annotated, 0, direction));
        }
        if (Map.class.isAssignableFrom(raw)) {
            return plain("object").additionalProperties(member(type, annotated, 1, direction));
        }
        if (raw.isEnum()) {
            return define(name(raw), raw, () -> plain("string")._enum(spellings(raw)));
        }
        if (raw.isRecord()) {
            return define(name(type, direction), List.of(type.toString(), direction), () -> object(type, direction));
        }
        if (raw.isAnnotationPresent(JsonSubTypes.class)) {
            Map<String, Schema<?>> kinds = new LinkedHashMap<>();
            for (JsonSubTypes.Type kind : raw.getAnnotation(JsonSubTypes.class).value()) {
                kinds.put(kind.name(), object(ResolvableType.forClass(kind.value()), direction));
            }
            return choice(name(raw), raw.getAnnotation(JsonTypeInfo.class).property(), kinds);
        }
        Schema<?> any = new JsonSchema();
        if (raw != Object.class) {
            any.addExtension(UNDESCRIBED, raw.getName() + " is no record, enum, list, map or plain value");
        }
        return any;
    }

    /** An enum's constants as JSON has them. */
    static List<Object> spellings(Class<?> type) {
        return List.of((Object[]) Json.read(Json.write(type.getEnumConstants()), String[].class));
    }

    private Schema<?> member(
            ResolvableType container, @Nullable AnnotatedType annotated, int index, Direction direction) {
        AnnotatedType member = annotated instanceof AnnotatedParameterizedType generic
                ? generic.getAnnotatedActualTypeArguments()[index]
                : null;
        Schema<?> schema = of(container.getGeneric(index), member, direction);
        return member != null && member.isAnnotationPresent(Nullable.class) ? orNull(schema) : schema;
    }

    private Schema<?> object(ResolvableType record, Direction direction) {
        Schema<?> object = plain("object");
        if (direction == Direction.REQUEST) {
            object.additionalProperties(false);
        }
        for (RecordField field : RecordField.allOf(record)) {
            Schema<?> schema = of(field, direction);
            if (direction == Direction.REQUEST && field.takesOneForAList()) {
                schema = new JsonSchema()
                        .description(schema.getDescription())
                        .addAnyOfItem(schema.getItems())
                        .addAnyOfItem(schema.description(null));
            }
            boolean omitted = direction == Direction.REQUEST ? field.isNullable() : field.isSometimesOmitted();
            boolean nullable = field.isNullable()
                    && (direction == Direction.REQUEST
                            ? !record.toClass().isAnnotationPresent(RefusesNull.class)
                            : !omitted);
            object.addProperty(field.name(), nullable ? orNull(schema) : schema);
            if (!omitted) {
                object.addRequiredItem(field.name());
            }
        }
        return object;
    }

    private static Schema<?> orNull(Schema<?> schema) {
        if (schema.getAnyOf() != null) {
            return schema.addAnyOfItem(plain("null"));
        }
        if (schema.get$ref() != null || schema.getEnum() != null) {
            return new JsonSchema()
                    .description(schema.getDescription())
                    .addAnyOfItem(schema.description(null))
                    .addAnyOfItem(plain("null"));
        }
        if (schema.getTypes() != null) {
            schema.addType("null");
        }
        return schema;
    }

    private Schema<?> define(String name, Object owner, Supplier<Schema<?>> schema) {
        Object earlier = owners.putIfAbsent(name, owner);
        if (earlier == null) {
            named.put(name, schema.get());
        } else if (!earlier.equals(owner)) {
            throw new IllegalStateException(
                    "%s and %s are both named %s. Give one a @Schema(name = ...).".formatted(earlier, owner, name));
        }
        return new JsonSchema().$ref(name);
    }

    private static String name(ResolvableType record, Direction direction) {
        String name = record.hasGenerics() ? name(record.getGeneric(0).toClass()) + "List" : name(record.toClass());
        return direction == Direction.REPLY || name.contains("Request") ? name : name + "Input";
    }

    /** {@code MissionView.Question} is {@code MissionQuestion}. What a controller or {@code EventData} holds goes by its own name. */
    private static String name(Class<?> type) {
        var annotation = type.getAnnotation(io.swagger.v3.oas.annotations.media.Schema.class);
        if (annotation != null && !annotation.name().isEmpty()) {
            return annotation.name();
        }
        Class<?> outer = type.getEnclosingClass();
        String prefix =
                outer == null || Strings.CS.endsWithAny(outer.getSimpleName(), "Controller", "Data") ? "" : name(outer);
        String own = Strings.CS.removeEnd(type.getSimpleName(), "View");
        return own.startsWith(prefix) ? own : prefix + own;
    }
}
