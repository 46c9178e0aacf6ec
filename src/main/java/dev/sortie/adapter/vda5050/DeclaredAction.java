package dev.sortie.adapter.vda5050;

import static dev.sortie.layout.Lenient.flag;
import static dev.sortie.layout.Lenient.items;
import static dev.sortie.layout.Lenient.text;

import dev.sortie.common.Refusal;
import dev.sortie.robot.Report;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An action as a factsheet declares it, and the leaf that it becomes. */
record DeclaredAction(String type, boolean onNode, boolean instant, String blockingType, List<Parameter> parameters) {
    static final String RESULT = "result";

    private static final int MAX_PARAMETERS = 100;
    private static final Set<String> RESERVED = Set.of(
            "",
            "cancelOrder",
            "stateRequest",
            "factsheetRequest",
            "clearInstantActions",
            Planner.DRIVE_TO,
            Planner.DRIVE_TO_STATION);

    /** A vehicle that charges, is paused or has no position takes no order, so these could not be undone or done by one. */
    private static final Set<String> BEST_AS_INSTANT =
            Set.of("startCharging", "stopCharging", "startPause", "stopPause", "initPosition", "initializePosition");

    /** Of the standard's own actions, it calls only these not idempotent. */
    private static final Set<String> NOT_REPEATABLE = Set.of("pick", "drop");

    record Parameter(String key, String dataType, boolean optional) {
        String portType() {
            return switch (dataType) {
                case "BOOL" -> "bool";
                case "INTEGER" -> "int";
                case "NUMBER", "FLOAT" -> "double";
                case "STRING" -> "string";
                default -> "";
            };
        }

        Object convert(Object value) {
            return switch (dataType) {
                case "STRING" -> Values.text(value);
                case "OBJECT", "ARRAY" -> value instanceof String json ? Values.parseJson(json) : value;
                default -> value;
            };
        }
    }

    static DeclaredAction read(JsonNode action) {
        List<String> scopes = words(action.path("actionScopes"));
        List<String> blocking = words(action.path("blockingTypes"));
        return new DeclaredAction(
                text(action, "actionType"),
                scopes.contains("NODE"),
                scopes.contains("INSTANT"),
                Stream.of("HARD", "SOFT", "SINGLE", "NONE")
                        .filter(blocking::contains)
                        .findFirst()
                        .orElse("HARD"),
                items(action.path("actionParameters"))
                        .limit(MAX_PARAMETERS)
                        .map(parameter -> new Parameter(
                                text(parameter, "key"),
                                text(parameter, "valueDataType").toUpperCase(Locale.ROOT),
                                flag(parameter, true, "isOptional")))
                        .filter(parameter -> !parameter.key.isEmpty())
                        .toList());
    }

    boolean isUsable() {
        return (onNode || instant) && !RESERVED.contains(type);
    }

    boolean needsOrder() {
        return onNode && !(instant && BEST_AS_INSTANT.contains(type));
    }

    Report.Leaf leaf() {
        Map<String, Report.LeafPort> ports = new LinkedHashMap<>();
        parameters.forEach(each -> ports.put(each.key, new Report.LeafPort(each.key, "input", each.portType(), null)));
        ports.putIfAbsent(RESULT, new Report.LeafPort(RESULT, "output", "string", null));
        return new Report.Leaf(
                type,
                Report.Leaf.ACTION,
                List.copyOf(ports.values()),
                NOT_REPEATABLE.contains(type) ? Boolean.FALSE : null);
    }

    /** The parameters for these inputs. Throws {@link Refusal} if one is missing or unfit. */
    Map<String, Object> arguments(Map<String, Object> inputs) {
        Map<String, Object> arguments = new LinkedHashMap<>(inputs);
        for (Parameter parameter : parameters) {
            Object value = inputs.get(parameter.key);
            if (value == null && !parameter.optional) {
                throw Refusal.invalid(type + " needs the port " + parameter.key);
            }
            try {
                arguments.computeIfPresent(parameter.key, (key, given) -> parameter.convert(given));
            } catch (ScriptException e) {
                throw Refusal.invalid("the port " + parameter.key + ": " + e.getMessage());
            }
        }
        return arguments;
    }

    /** The schema of 2.1 has a single word where its text has a list. */
    private static List<String> words(JsonNode list) {
        return (list.isString() ? Stream.of(list) : items(list))
                .map(word -> word.asString("").toUpperCase(Locale.ROOT))
                .toList();
    }
}
