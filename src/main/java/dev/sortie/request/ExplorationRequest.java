package dev.sortie.request;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.exploration.Exploration;
import dev.sortie.script.Values;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /explorations}. */
@Schema(example = """
        {"tree": "<root BTCPP_format='4'><BehaviorTree ID='Main'><Sequence><DriveTo/><Drop/></Sequence></BehaviorTree></root>",
         "rules": [{"name": "drop only on arrival", "always": "!running.Drop || succeeded.DriveTo"}]}
        """)
public record ExplorationRequest(
        @Nullable String tree,
        @Nullable Map<String, @NotNull String> files,
        @Nullable String mainTree,
        @Nullable String treeName,
        @Min(1) @Nullable Integer treeVersion,
        @Nullable Map<String, @Nullable Object> blackboard,

        @Schema(description = "The longest time between two ticks.", defaultValue = "10") @Min(1) @Max(10_000) @Nullable
        Integer tickPeriodMs,

        @Schema(description = "For each key, the values that it can have.") @Size(max = MAX_NAMES) @Nullable
        Map<String, @NotEmpty List<@Nullable Object>> telemetry,

        @Schema(description = "For each action type or node's name, the values that each output port can be given.")
        @Size(max = MAX_NAMES)
        @Nullable
        Map<String, @NotNull Map<String, @NotEmpty List<@Nullable Object>>> outputs,

        @Schema(description = "Whether an operator may cancel before any tick.", defaultValue = "false") @Nullable
        Boolean cancel,

        @Size(max = MAX_NAMES) @Nullable List<@NotNull @Valid NamedRule> rules,

        @Schema(description = "At most 60 in the service.", defaultValue = "20") @Min(1) @Max(1_000_000) @Nullable
        Integer maxSeconds,

        @Min(1) @Nullable Long maxStates)
        implements TreeBody {
    private static final int MAX_NAMES = 1000;
    private static final int DEFAULT_SECONDS = 20;

    public record NamedRule(
            @NotBlank String name,

            @Schema(description = "A script that must hold after every tick.") @Nullable
            String always,

            @Schema(description = "A script that must hold once the mission has ended.") @Nullable
            String atEnd) {}

    public Exploration exploration() {
        Map<String, Map<String, List<@Nullable Object>>> ports = new TreeMap<>();
        if (outputs != null) {
            outputs.forEach((action, listed) -> ports.put(action, values(listed)));
        }
        return new Exploration(
                Values.ofEach(requireNonNullElse(blackboard, Map.of())),
                requireNonNullElse(tickPeriodMs, DEFAULT_PERIOD_MS),
                values(telemetry),
                ports,
                Boolean.TRUE.equals(cancel),
                requireNonNullElse(rules, List.<NamedRule>of()).stream()
                        .map(rule -> new Exploration.Rule(rule.name(), rule.always(), rule.atEnd()))
                        .toList());
    }

    public Duration timeLimit() {
        return Duration.ofSeconds(requireNonNullElse(maxSeconds, DEFAULT_SECONDS));
    }

    public long stateLimit() {
        return requireNonNullElse(maxStates, Long.MAX_VALUE);
    }

    private static Map<String, List<@Nullable Object>> values(@Nullable Map<String, List<@Nullable Object>> lists) {
        Map<String, List<@Nullable Object>> values = new TreeMap<>();
        if (lists != null) {
            lists.forEach((key, listed) -> {
                Set<@Nullable Object> distinct = new LinkedHashSet<>();
                listed.forEach(value -> distinct.add(value == null ? null : Values.of(value)));
                values.put(key, new ArrayList<>(distinct));
            });
        }
        return values;
    }
}
