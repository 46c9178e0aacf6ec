package dev.sortie.robot;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a robot says: everything at first, and then what changed. Making one checks its values, and throws
 * {@link ScriptException} for one that is too large or too deep.
 *
 * @param nodes the leaves that the robot offers, or null if they are unchanged
 * @param telemetry a null value withdraws its key
 * @param bootId if given, a text that changes whenever the robot forgets its actions
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Report(
        @Nullable List<Leaf> nodes,
        Map<String, @Nullable Object> telemetry,
        List<ActionStatus> actions,
        @Nullable String bootId) {
    public static final Report EMPTY = new Report(null, Map.of(), List.of(), null);

    public static final int MAX_MESSAGE_LENGTH = 2000;

    /** {@code kind} is {@code action} or {@code condition}. An action is {@code repeatable} unless that is false. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Leaf(
            String id,
            String kind,
            List<LeafPort> ports,
            @Nullable Boolean repeatable) {
        public static final String ACTION = "action";
        public static final String CONDITION = "condition";

        public Leaf(String id, String kind, List<LeafPort> ports) {
            this(id, kind, ports, null);
        }

        public boolean mayBeRepeated() {
            return !Boolean.FALSE.equals(repeatable);
        }
    }

    /**
     * {@code direction} is {@code input}, {@code output} or {@code inout}; {@code type} is as in a palette, or empty.
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record LeafPort(
            String name,
            String direction,
            String type,
            @JsonProperty("default") @Nullable String fallback) {}

    public enum ActionState {
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELED
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ActionStatus(
            String id,
            ActionState state,
            @Nullable Double progress,
            Map<String, @Nullable Object> outputs,
            String message) {
        public ActionStatus {
            progress = progress != null && Double.isFinite(progress) ? progress : null;
            outputs = Values.ofEach(outputs);
            message = StringUtils.abbreviate(message, MAX_MESSAGE_LENGTH);
        }

        public static ActionStatus of(String id, ActionState state, String message) {
            return new ActionStatus(id, state, null, Map.of(), message);
        }
    }

    public Report {
        telemetry = Values.ofEach(telemetry);
    }
}
