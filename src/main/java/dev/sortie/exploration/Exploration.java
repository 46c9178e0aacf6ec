package dev.sortie.exploration;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the world may do in an exploration, and what must hold whatever it does. Values are made by {@link Values#of}.
 *
 * @param tickPeriodMs the longest time between two ticks
 * @param telemetry for each key, the values that it can have; null is none
 * @param outputs for each action type or node's name, the values that each port can be given; null is none
 * @param cancel whether an operator may cancel before any tick
 */
public record Exploration(
        Map<String, @Nullable Object> blackboard,
        int tickPeriodMs,
        Map<String, List<@Nullable Object>> telemetry,
        Map<String, Map<String, List<@Nullable Object>>> outputs,
        boolean cancel,
        List<Rule> rules) {

    /** The rule that every exploration has: no script or node raises an error. */
    public static final String ERROR = "error";

    /** {@code always} is a script that must hold after every tick, and {@code atEnd} once the mission has ended. */
    public record Rule(
            String name, @Nullable String always, @Nullable String atEnd) {}
}
