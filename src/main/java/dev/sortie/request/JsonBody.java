package dev.sortie.request;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.CountedObjects;
import dev.sortie.common.Json;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.NoRoom;
import dev.sortie.memory.Work;
import dev.sortie.script.ValueReader;
import dev.sortie.script.Values;
import dev.sortie.tree.Spelling;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** Reads a request's JSON strictly. A refusal names the field and the cause, and quotes no value, which may be secret. */
public final class JsonBody {
    static final int MAX_TOKENS = 1_000_000;

    private static final int MAX_NESTING = 200;
    private static final int MAX_FAULTS = 20;
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxTokenCount(MAX_TOKENS)
                    .maxNestingDepth(MAX_NESTING)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final JsonMapper JSON = JsonMapper.builder()
            .addModules(ValueReader.module(), CountedObjects.module(), WholeNumbers.module())
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .build();
    private static final Validator VALIDATOR = Validation.byDefaultProvider()
            .configure()
            .ignoreXmlConfiguration()
            .messageInterpolator(new ParameterMessageInterpolator())
            .buildValidatorFactory()
            .getValidator();

    /** The JSON is not what the request takes. */
    public static final class Invalid extends RuntimeException {
        private final int line;

        public Invalid(String message) {
            this(message, 0);
        }

        private Invalid(String message, int line) {
            super(message, null, false, false);
            this.line = line;
        }

        /** Where a fault in the syntax is, or zero. */
        public int line() {
            return line;
        }
    }

    private JsonBody() {}

    public static <T> T read(byte[] json, Class<T> type) {
        return bind(object(json), type);
    }

    /** A JSON object with any fields. */
    public static Map<String, @Nullable Object> object(byte[] json) {
        // The parser gathers a text in pieces, and then copies it twice.
        long buffers = 2 * HeapSize.text(json.length);
        Work.count(HeapSize.text(json.length) + buffers);
        try {
            // A factory keeps thousands of the field names that it has seen, however long, so each body gets its own.
            JsonParser parser = PARSERS.copy().createParser(ObjectReadContext.empty(), json);
            if (ValueReader.read(parser) instanceof Map<?, ?> fields) {
                Work.count((long) fields.size() * HeapSize.MAP_ENTRY);
                Map<String, @Nullable Object> named = new LinkedHashMap<>();
                fields.forEach((name, value) -> named.put(String.valueOf(name), value));
                return named;
            }
            throw new Invalid("The JSON must be an object.");
        } catch (StreamConstraintsException e) {
            throw new Invalid("The JSON passes a limit: "
                    + StringUtils.substringBefore(e.getOriginalMessage(), ", from `") + ").");
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String cause = e.getOriginalMessage()
                    .replaceFirst("^Unrecognized token '.*?':", "Unrecognized word:")
                    .replaceFirst(" \\(start marker at .*", "");
            throw new Invalid(
                    json.length == 0
                            ? "The JSON is empty."
                            : "The JSON cannot be read"
                                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                                    + ": " + cause + ".",
                    at == null ? 0 : Math.max(0, at.getLineNr()));
        } finally {
            Work.count(-buffers);
        }
    }

    public static <T> T bind(Map<String, @Nullable Object> fields, Class<T> type) {
        T value;
        try {
            value = JSON.convertValue(fields, type);
        } catch (JacksonException e) {
            throw e.getCause() instanceof NoRoom noRoom ? noRoom : new Invalid(describe(e));
        }
        List<String> faults = VALIDATOR.validate(value).stream()
                .map(fault -> "'" + fault.getPropertyPath().toString().replaceAll("\\.<[^>]*>", "") + "' "
                        + fault.getMessage() + ".")
                .sorted()
                .limit(MAX_FAULTS)
                .toList();
        if (!faults.isEmpty()) {
            throw new Invalid(String.join(" ", faults));
        }
        return value;
    }

    private static String describe(JacksonException problem) {
        String field = Values.describe(problem.getPath().stream()
                .map(step -> requireNonNullElse(step.getPropertyName(), String.valueOf(step.getIndex())))
                .collect(Collectors.joining(".")));
        if (problem instanceof UnrecognizedPropertyException unknown) {
            List<String> known = unknown.getKnownPropertyIds().stream()
                    .map(String::valueOf)
                    .sorted()
                    .toList();
            return "There is no field " + field + "."
                    + StringUtils.defaultIfEmpty(
                            Spelling.hint(unknown.getPropertyName(), known),
                            " There are: " + String.join(", ", known) + ".");
        }
        return field
                + (problem instanceof MismatchedInputException wrong && wrong.getTargetType() != null
                        ? " must be " + expected(wrong.getTargetType()) + "."
                        : " is out of range.");
    }

    /** What a value of this type is, in the words of a refusal. */
    public static String expected(Class<?> type) {
        Class<?> boxed = ClassUtils.primitiveToWrapper(type);
        if (type.isEnum()) {
            return "one of " + Json.write(type.getEnumConstants());
        }
        if (Number.class.isAssignableFrom(boxed)) {
            return "a whole number";
        }
        return boxed == Boolean.class
                ? "true or false"
                : boxed == String.class ? "text" : Collection.class.isAssignableFrom(type) ? "a list" : "an object";
    }
}
