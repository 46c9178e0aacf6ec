package dev.sortie.exploration;

import dev.sortie.common.Json;
import dev.sortie.script.Values;
import dev.sortie.simulation.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Writes the scenario of a {@link Witness} as the fields of a request, leaving out what goes without saying. */
final class ScenarioBody {
    private ScenarioBody() {}

    static Map<String, Object> of(Scenario scenario) {
        Scenario.Interventions interventions = scenario.interventions();
        boolean longCleanup = interventions.cleanupTimeoutMs() != Scenario.Interventions.NONE.cleanupTimeoutMs();
        Map<String, Object> body = new LinkedHashMap<>();
        put(body, "blackboard", Json.plain(scenario.blackboard()));
        put(body, "tickPeriodMs", scenario.tickPeriodMs());
        put(body, "maxTicks", scenario.maxTicks());
        put(body, "ticksAtMs", scenario.ticksAtMs());
        put(body, "actions", each(scenario.actions(), ScenarioBody::run));
        put(body, "conditions", each(scenario.conditions(), change -> timed(change.atMs(), null, change.value())));
        put(
                body,
                "telemetry",
                scenario.telemetry().stream()
                        .map(write -> timed(write.atMs(), write.key(), write.value()))
                        .toList());
        put(
                body,
                "cancelAtMs",
                interventions.commands().isEmpty()
                        ? null
                        : interventions.commands().get(0).atMs());
        put(body, "cleanupTimeoutMs", longCleanup ? interventions.cleanupTimeoutMs() : null);
        return body;
    }

    private static Map<String, Object> run(Scenario.ActionRun run) {
        Map<String, Object> fields = new LinkedHashMap<>();
        put(fields, "ms", run.ms());
        put(fields, "status", run.succeeds() ? null : "FAILURE");
        put(fields, "outputs", Json.plain(run.outputs()));
        put(fields, "stopMs", run.stopMs() == 0 ? null : run.stopMs());
        return fields;
    }

    private static Map<String, Object> timed(long atMs, @Nullable String key, @Nullable Object value) {
        Map<String, Object> fields = new LinkedHashMap<>();
        put(fields, "atMs", atMs);
        put(fields, "key", key);
        if (value != null) {
            fields.put("value", Values.forJson(value));
        }
        return fields;
    }

    private static <T> Map<String, Object> each(Map<String, List<T>> lists, Function<T, Map<String, Object>> write) {
        Map<String, Object> written = new TreeMap<>();
        lists.forEach(
                (name, items) -> written.put(name, items.stream().map(write).toList()));
        return written;
    }

    private static void put(Map<String, Object> fields, String name, @Nullable Object value) {
        if (value != null && !ObjectUtils.isEmpty(value)) {
            fields.put(name, value);
        }
    }
}
