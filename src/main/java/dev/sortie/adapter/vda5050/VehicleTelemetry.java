package dev.sortie.adapter.vda5050;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns one connection's states into telemetry: all of it at first, and then what changed. */
final class VehicleTelemetry {
    static final String AGE = "stateAgeMs";
    static final Map<String, Predicate<VehicleState>> CONDITIONS = Map.of(
            "Automatic", VehicleState::isAutomatic,
            "Localized", VehicleState::isLocalized,
            "IsLoaded", state -> state.loads() != null && !state.loads().isEmpty(),
            "Paused", VehicleState::paused,
            "SafetyClear", state -> state.eStop().equals("NONE") && !state.fieldViolation());

    private static final int MAX_LISTED = 100;

    private final Map<String, @Nullable Object> reported = new HashMap<>();

    Map<String, @Nullable Object> changes(VehicleState state, long now) {
        Map<String, @Nullable Object> values = new HashMap<>();
        VehicleState.Pose pose = state.position();
        List<VehicleState.Load> loads = state.loads();
        values.put("battery", state.battery());
        values.put("charging", state.charging());
        values.put(
                "pose",
                pose == null
                        ? null
                        : Map.of("x", pose.spot().x(), "y", pose.spot().y(), "theta", pose.theta(), "map", pose.map()));
        values.put("speed", state.speed());
        values.put("driving", state.driving());
        values.put("lastNode", state.lastNodeId());
        values.put(
                "loads",
                loads == null
                        ? null
                        : loads.stream()
                                .limit(MAX_LISTED)
                                .map(load -> Map.of("id", load.id(), "type", load.type(), "position", load.position()))
                                .toList());
        values.put("operatingMode", state.operatingMode());
        values.put("eStop", state.eStop());
        values.put("fieldViolation", state.fieldViolation());
        values.put(
                "errors",
                state.errors().stream()
                        .skip(Math.max(0, state.errors().size() - MAX_LISTED))
                        .map(error -> Map.of(
                                "type", error.type(), "level", error.level(), "description", error.description()))
                        .toList());
        values.put(AGE, now - state.receivedAt());
        CONDITIONS.forEach((name, holds) -> values.put(name, holds.test(state)));
        values.entrySet()
                .removeIf(entry -> Objects.equals(reported.put(entry.getKey(), entry.getValue()), entry.getValue()));
        return values;
    }

    /** The state's age, between states. */
    Map<String, Object> aged(long millis) {
        reported.put(AGE, millis);
        return Map.of(AGE, millis);
    }
}
