package dev.sortie.treetest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sortie.script.Values;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/**
 * Fills the API's request records from a test file, so that the two have the same fields and limits. Unlike the API's
 * reader it names the line of a fault, reads a scalar by the type that it should have, and starts in a few milliseconds.
 */
final class RequestBinder {
    private RequestBinder() {}

    static List<String> keys(Class<? extends Record> type) {
        return Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }

    static <T extends Record> T bind(Item.Fields given, Class<T> type) {
        given.refuseOthersThan(keys(type));
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            String name = components[i].getName();
            types[i] = components[i].getType();
            Item item = given.fields().getOrDefault(name, new Item.Scalar(given.line(), given.line(), "", false));
            values[i] = convert(item, components[i].getAnnotatedType(), name);
        }
        try {
            return type.getDeclaredConstructor(types).newInstance(values);
        } catch (InvocationTargetException e) {
            throw given.bad(String.valueOf(e.getTargetException().getMessage()));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type + " must be public", e);
        }
    }

    private static @Nullable Object convert(Item item, AnnotatedType declared, String name) {
        boolean needsItems = declared.isAnnotationPresent(NotEmpty.class);
        if (item.isNull() || (needsItems && item.asList().isEmpty())) {
            if (needsItems
                    || declared.isAnnotationPresent(NotNull.class)
                    || declared.isAnnotationPresent(NotBlank.class)) {
                throw item.bad("'" + name + "' needs a value.");
            }
            return null;
        }
        Class<?> type = (Class<?>)
                (declared.getType() instanceof ParameterizedType generic ? generic.getRawType() : declared.getType());
        if (declared instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            AnnotatedType member = arguments[arguments.length - 1];
            Size size = declared.getAnnotation(Size.class);
            if (size != null
                    && (type == List.class
                                    ? item.asList().size()
                                    : item.asFields(name).fields().size())
                            > size.max()) {
                throw item.bad("'" + name + "' has more than the limit of " + size.max() + " members.");
            }
            if (type == List.class) {
                List<@Nullable Object> items = new ArrayList<>();
                item.asList().forEach(each -> items.add(convert(each, member, name)));
                return items;
            }
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            item.asFields(name).fields().forEach((key, each) -> fields.put(key, convert(each, member, key)));
            return fields;
        }
        if (type.isRecord()) {
            return bind(item.asFields(name), type.asSubclass(Record.class));
        }
        if (type == Long.class || type == Integer.class) {
            long number = whole(item, declared, name, type == Long.class ? Long.MAX_VALUE : Integer.MAX_VALUE);
            return type == Long.class ? (Object) number : (Object) (int) number;
        }
        if (type == Boolean.class) {
            return flag(item, name);
        }
        if (type.isEnum()) {
            return constant(item, type, name);
        }
        return type == String.class ? item.asText(name) : item.value();
    }

    private static boolean flag(Item item, String name) {
        Boolean flag = item instanceof Item.Scalar scalar ? BooleanUtils.toBooleanObject(scalar.text()) : null;
        if (flag == null) {
            throw item.bad("'" + name + "' must be true or false.");
        }
        return flag;
    }

    private static long whole(Item item, AnnotatedType declared, String name, long largest) {
        Min min = declared.getAnnotation(Min.class);
        Max max = declared.getAnnotation(Max.class);
        return whole(item, name, min == null ? -largest : min.value(), max == null ? largest : max.value());
    }

    static long whole(Item item, String name, long least, long most) {
        double number = item instanceof Item.Scalar scalar
                ? requireNonNullElse(Values.parseNumber(scalar.text()), Double.NaN)
                        .doubleValue()
                : Double.NaN;
        if (!Values.isWhole(number) || number < (double) least || number > (double) most) {
            throw item.bad("'" + name + "' must be a whole number from " + least
                    + (most == Long.MAX_VALUE ? "" : " to " + most) + ", not "
                    + (item instanceof Item.Scalar given ? Values.describe(given.text()) : "several values") + ".");
        }
        return (long) number;
    }

    private static Object constant(Item item, Class<?> type, String name) {
        Map<String, Object> byName = new LinkedHashMap<>();
        for (Object constant : type.getEnumConstants()) {
            String own = ((Enum<?>) constant).name();
            JsonProperty renamed = FieldUtils.getField(type, own).getAnnotation(JsonProperty.class);
            byName.put(renamed == null ? own : renamed.value(), constant);
        }
        return requireNonNull(byName.get(oneOf(item, byName.keySet(), name)));
    }

    /** The choice that the item spells, in whatever case. */
    static String oneOf(Item item, Collection<String> choices, String name) {
        String text = item.asText(name).strip();
        return choices.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> item.bad("'" + name + "' cannot be " + Values.describe(text) + ". It is one of "
                        + String.join(", ", choices) + "."));
    }
}
