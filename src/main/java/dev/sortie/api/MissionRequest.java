package dev.sortie.api;

import dev.sortie.request.TreeBody;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /missions}. Beside a tree file or an upload, its fields are query parameters. */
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

        @Size(max = 1000) @Nullable String name,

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
        Long timeoutMs)
        implements TreeBody {}
