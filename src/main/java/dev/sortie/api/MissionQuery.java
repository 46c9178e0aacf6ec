package dev.sortie.api;

import static com.fasterxml.jackson.annotation.JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.sortie.api.schema.RefusesNull;
import dev.sortie.common.Json;
import dev.sortie.model.MissionState;
import dev.sortie.model.Wait;
import dev.sortie.request.JsonBody;
import dev.sortie.request.Rfc3339;
import dev.sortie.script.Values;
import dev.sortie.store.MissionFilter;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;

/** The filter of a list, of statistics or of a batch, as a client writes it. */
@RefusesNull
record MissionQuery(
        @ArraySchema(
                arraySchema = @Schema(description = "Any of these states."),
                schema = @Schema(implementation = MissionState.class))
        @JsonFormat(with = ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable
        List<String> state,

        @Nullable String robot,

        @Schema(description = "A part of the name, in any case.") @Nullable
        String name,

        @ArraySchema(arraySchema = @Schema(description = "All of these labels, each as key:value."))
        @JsonFormat(with = ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable
        List<String> label,

        @Schema(description = "The library tree that it runs.") @Nullable
        String tree,

        @ArraySchema(
                arraySchema = @Schema(description = "Any of these waits."),
                schema = @Schema(implementation = Wait.class))
        @JsonFormat(with = ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable
        List<String> waitingFor,

        @Schema(format = "date-time") @Nullable String createdAfter,
        @Schema(format = "date-time") @Nullable String createdBefore,
        @Schema(format = "date-time") @Nullable String endedAfter,

        @Schema(description = "The path of the node at which it failed, as in its error.") @Nullable
        String failedNode) {
    private static final int MAX_LABELS = 20;
    private static final int MAX_NAME_LENGTH = 1000;

    static MissionQuery of(MultiValueMap<String, String> query) {
        return new MissionQuery(
                query.get("state"),
                query.getFirst("robot"),
                first(query, "name"),
                query.get("label"),
                first(query, "tree"),
                query.get("waitingFor"),
                first(query, "createdAfter"),
                first(query, "createdBefore"),
                first(query, "endedAfter"),
                first(query, "failedNode"));
    }

    /** A parameter without an equals sign is as empty as one with nothing after it. */
    private static @Nullable String first(MultiValueMap<String, String> query, String field) {
        return query.containsKey(field) ? StringUtils.defaultString(query.getFirst(field)) : null;
    }

    /** A variable that was not set must not widen the filter. Only 0.1.0's 'state' and 'robot' may be empty, and ask nothing. */
    MissionFilter filter() {
        requireValue("name", name);
        requireValue("tree", tree);
        requireValue("createdAfter", createdAfter);
        requireValue("createdBefore", createdBefore);
        requireValue("endedAfter", endedAfter);
        requireValue("failedNode", failedNode);
        requireValue("label", label);
        requireValue("waitingFor", waitingFor);
        List<String> labels = given(label).distinct().toList();
        if (labels.size() > MAX_LABELS) {
            throw new JsonBody.Invalid("'label' is given more than the limit of " + MAX_LABELS + " times.");
        }
        for (String pair : labels) {
            if (pair.indexOf(':') < 1) {
                throw new JsonBody.Invalid(
                        "'label' must be key:value, such as order:A-1042, not " + Values.describe(pair) + ".");
            }
        }
        if (name != null && name.length() > MAX_NAME_LENGTH) {
            throw new JsonBody.Invalid("'name' is longer than the limit of " + MAX_NAME_LENGTH + " characters.");
        }
        return new MissionFilter(
                among("state", state, MissionState.values()),
                StringUtils.trimToNull(robot),
                name,
                labels,
                tree,
                among("waitingFor", waitingFor, Wait.values()),
                time("createdAfter", createdAfter),
                time("createdBefore", createdBefore),
                time("endedAfter", endedAfter),
                failedNode);
    }

    private static void requireValue(String field, @Nullable Object value) {
        if (value != null && isEmpty(value)) {
            throw empty(field);
        }
    }

    static boolean isEmpty(@Nullable Object value) {
        return value instanceof List<?> values
                ? values.isEmpty() || values.stream().anyMatch(MissionQuery::isEmpty)
                : value == null
                        || StringUtils.isBlank(
                                value.toString().replace(',', ' ').trim());
    }

    static JsonBody.Invalid empty(String field) {
        return new JsonBody.Invalid(Values.describe(field) + " is empty. Give it a value, or leave it out.");
    }

    /** The constants as JSON spells them, from values that may be in any case and hold several with commas between. */
    private static Set<String> among(String field, @Nullable List<String> values, Enum<?>[] constants) {
        return given(values)
                .flatMap(value -> Stream.of(value.split(",")))
                .filter(StringUtils::isNotBlank)
                .map(value -> {
                    List<String> known = List.of(Json.read(Json.write(constants), String[].class));
                    return known.stream()
                            .filter(value.strip()::equalsIgnoreCase)
                            .findFirst()
                            .orElseThrow(() -> new JsonBody.Invalid(
                                    "There is no " + field + " " + Values.describe(value) + ", only " + known + "."));
                })
                .collect(Collectors.toSet());
    }

    private static Stream<String> given(@Nullable List<String> values) {
        return requireNonNullElse(values, List.<String>of()).stream().filter(StringUtils::isNotBlank);
    }

    private static @Nullable Instant time(String field, @Nullable String text) {
        return text == null ? null : Rfc3339.parse(field, text);
    }
}
