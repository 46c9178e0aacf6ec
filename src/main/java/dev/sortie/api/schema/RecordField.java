package dev.sortie.api.schema;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.models.media.Schema;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;

/** A field of a record's JSON, and what its annotations say of it. {@code type} has the record's type arguments filled in. */
public record RecordField(RecordComponent component, ResolvableType type) {
    /** In their order, with the fields of an unwrapped record in its place. */
    public static List<RecordField> allOf(ResolvableType record) {
        return Stream.of(record.toClass().getRecordComponents())
                .map(component ->
                        new RecordField(component, ResolvableType.forType(component.getGenericType(), record)))
                .filter(field -> field.find(JsonIgnore.class).isEmpty())
                .flatMap(field ->
                        field.find(JsonUnwrapped.class).isPresent() ? allOf(field.type).stream() : Stream.of(field))
                .toList();
    }

    public String name() {
        return find(JsonProperty.class)
                .map(JsonProperty::value)
                .filter(name -> !name.isEmpty())
                .orElse(component.getName());
    }

    boolean isNullable() {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    boolean isSometimesOmitted() {
        JsonInclude.Include rule = find(JsonInclude.class)
                .or(() -> Optional.ofNullable(component.getDeclaringRecord().getAnnotation(JsonInclude.class)))
                .map(JsonInclude::value)
                .orElse(JsonInclude.Include.ALWAYS);
        Class<?> raw = type.toClass();
        return switch (rule) {
            case ALWAYS, USE_DEFAULTS -> false;
            case NON_NULL, NON_ABSENT -> isNullable();
            case NON_EMPTY ->
                isNullable()
                        || raw == String.class
                        || Collection.class.isAssignableFrom(raw)
                        || Map.class.isAssignableFrom(raw);
            default -> true;
        };
    }

    /** The record of a request that this field gives back as it came, if {@code @Schema(implementation)} names one. */
    @Nullable
    Class<?> echoedRequest() {
        return find(io.swagger.v3.oas.annotations.media.Schema.class)
                .map(io.swagger.v3.oas.annotations.media.Schema::implementation)
                .filter(Class::isRecord)
                .orElse(null);
    }

    boolean takesOneForAList() {
        return find(JsonFormat.class)
                .filter(format -> List.of(format.with()).contains(JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY))
                .isPresent();
    }

    /** Adds its description and limits to the schema of its type. */
    void annotate(Schema<?> schema) {
        find(io.swagger.v3.oas.annotations.media.Schema.class).ifPresent(said -> add(said, schema));
        find(ArraySchema.class).ifPresent(said -> {
            add(said.arraySchema(), schema);
            add(said.schema(), schema.getItems());
        });
        find(Min.class).ifPresent(min -> schema.minimum(BigDecimal.valueOf(min.value())));
        find(Max.class).ifPresent(max -> schema.maximum(BigDecimal.valueOf(max.value())));
        find(NotBlank.class).ifPresent(unused -> schema.minLength(1));
        find(Size.class).filter(size -> size.max() < Integer.MAX_VALUE).ifPresent(size -> {
            switch (StringUtils.join(schema.getTypes(), "")) {
                case "array" -> schema.setMaxItems(size.max());
                case "object" -> schema.setMaxProperties(size.max());
                default -> schema.setMaxLength(size.max());
            }
        });
    }

    @SuppressWarnings("unchecked") // All schemas here are of Object.
    private static void add(io.swagger.v3.oas.annotations.media.Schema said, Schema<?> to) {
        Schema<Object> schema = (Schema<Object>) to;
        // Not as "default", which generators take to mean that a client must always send the field.
        String fallback = said.defaultValue().isEmpty() || said.defaultValue().startsWith("##")
                ? ""
                : " The default is " + said.defaultValue() + ".";
        schema.description(StringUtils.trimToNull(said.description() + fallback));
        if (!said.ref().isEmpty()) {
            // For a map that has the fields of a record which its own package cannot use.
            schema.types(null).additionalProperties(null).$ref(said.ref());
        }
        if (!said.format().isEmpty()) {
            schema.format(said.format());
        }
        if (said.allowableValues().length > 0) {
            schema.setEnum(List.of((Object[]) said.allowableValues()));
        } else if (said.implementation().isEnum()) {
            schema.setEnum(TypeSchemas.spellings(said.implementation()));
        }
    }

    /** On the component, or on the method of an interface that it implements. */
    private <A extends Annotation> Optional<A> find(Class<A> annotation) {
        return Optional.ofNullable(AnnotationUtils.findAnnotation(component.getAccessor(), annotation));
    }
}
