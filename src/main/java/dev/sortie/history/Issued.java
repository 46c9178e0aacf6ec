package dev.sortie.history;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.common.Json;
import dev.sortie.script.Values;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A command of a tree: one of {@code start} and {@code halt} holds the action's type.
 *
 * @param run the number of the start
 * @param standIn whether nothing provides the leaf, so that it succeeded at once and is not in the record
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Issued(
        @Nullable String start,
        @Nullable String halt,
        @Nullable Map<String, @Nullable Object> inputs,
        int nodeId,
        @JsonIgnore long run,
        @JsonIgnore boolean standIn) {

    static Issued start(String type, Map<String, Object> inputs, int nodeId, long run, boolean standIn) {
        // Through Values, so that inputs that were read from JSON are equal to those of a tick.
        return new Issued(type, null, Json.plain(Values.ofEach(inputs)), nodeId, run, standIn);
    }

    static Issued halt(String type, int nodeId, long run) {
        return new Issued(null, type, null, nodeId, run, false);
    }

    /** Whether a robot would take the two for the same, apart from which run a halt is for. */
    boolean isLike(Issued other) {
        return Objects.equals(start, other.start)
                && Objects.equals(halt, other.halt)
                && Objects.equals(inputs, other.inputs);
    }

    String describe() {
        return start == null
                ? "halts " + halt
                : "starts " + start
                        + (inputs == null || inputs.isEmpty()
                                ? ""
                                : " with " + StringUtils.abbreviate(Json.write(inputs), 200));
    }
}
