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
record TreeCommand(
        @Nullable String start,
        @Nullable String halt,
        @Nullable Map<String, @Nullable Object> inputs,
        int nodeId,
        @JsonIgnore long run,
        @JsonIgnore boolean standIn) {

    static TreeCommand start(String type, Map<String, Object> inputs, int nodeId, long run, boolean standIn) {
        // Normalized by Values, so that inputs that were read from JSON are equal to those of a tick.
        return new TreeCommand(type, null, Json.plain(Values.ofEach(inputs)), nodeId, run, standIn);
    }

    static TreeCommand halt(String type, int nodeId, long run) {
        return new TreeCommand(null, type, null, nodeId, run, false);
    }

    /** Whether the two have the same action type and inputs. Node ids and run numbers are not compared. */
    boolean isLike(TreeCommand other) {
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
