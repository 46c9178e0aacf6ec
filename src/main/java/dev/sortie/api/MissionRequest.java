package dev.sortie.api;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.common.Labels;
import dev.sortie.model.MissionOptions;
import dev.sortie.model.OnPreempt;
import dev.sortie.model.PoolRule;
import dev.sortie.request.JsonBody;
import dev.sortie.request.Rfc3339;
import dev.sortie.request.TreeBody;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /missions}. Beside a tree file or an upload, its fields are query parameters. */
@Schema(example = "{\"tree\": \"" + RequestDescription.EXAMPLE_TREE + "\"}")
record MissionRequest(
        @Nullable String tree,
        @Nullable Map<String, @NotNull String> files,
        @Nullable String mainTree,

        @Schema(description = "A tree of the library, in place of tree.") @Nullable
        String treeName,

        @Schema(description = "The version of treeName, if not the latest.") @Min(1) @Nullable
        Integer treeVersion,

        @Schema(description = "Needed if the tree has robot leaves or reads telemetry.") @Nullable
        String robot,

        @Schema(description = "The robots that may take it, in place of robot.") @Nullable
        PoolRule pool,

        @Size(max = 1000) @Nullable String name,

        @Schema(description = "Texts to find it by.") @Nullable
        Map<String, @NotNull String> labels,

        @Schema(description = "The main tree's first entries.") @Nullable
        Map<String, @Nullable Object> blackboard,

        @Schema(defaultValue = "10") @Min(1) @Max(10_000) @Nullable
        Integer tickPeriodMs,

        @Schema(defaultValue = "0", description = "A higher one has the robot first.") @Nullable
        Integer priority,

        @Schema(description = "Pause a running mission of lower priority, and resume it afterwards.") @Nullable
        Boolean preempt,

        @Schema(description = "The most time that the mission may be RUNNING.")
        @Min(1)
        @Max(1_000_000_000_000L)
        @Nullable
        Long timeoutMs,

        @Schema(
                defaultValue = "300000",
                description = "The most time for its clean-ups after a cancel, an error or a timeout.")
        @Min(1)
        @Max(1_000_000_000_000L)
        @Nullable
        Long cleanupTimeoutMs,

        @Schema(defaultValue = "ask", description = "What follows a preemption outside any Restartable.") @Nullable
        OnPreempt onPreempt,

        @Schema(format = "date-time", description = "It fails as EXPIRED if it has not started by then.") @Nullable
        String startBy,

        @Schema(description = "Run under any hold, for an evacuation or a rescue.") @Nullable
        Boolean overrideHold)
        implements TreeBody {
    static void requireOnePlace(@Nullable String robot, @Nullable PoolRule pool) {
        if (StringUtils.isNotBlank(robot) && pool != null) {
            throw new JsonBody.Invalid("Give either 'robot' or 'pool', not both.");
        }
    }

    MissionOptions options() {
        requireOnePlace(robot, pool);
        Labels.check("labels", Labels.of(labels));
        return new MissionOptions(
                requireNonNullElse(cleanupTimeoutMs, MissionOptions.DEFAULT.cleanupTimeoutMs()),
                requireNonNullElse(onPreempt, MissionOptions.DEFAULT.onPreempt()),
                startBy == null ? null : Rfc3339.parse("startBy", startBy),
                Boolean.TRUE.equals(overrideHold),
                null,
                Labels.of(labels),
                pool,
                false);
    }
}
