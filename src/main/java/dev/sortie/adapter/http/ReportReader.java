package dev.sortie.adapter.http;

import dev.sortie.adapter.net.Failures;
import dev.sortie.robot.Report;
import dev.sortie.robot.Report.ActionState;
import dev.sortie.robot.Report.ActionStatus;
import dev.sortie.robot.Report.Leaf;
import dev.sortie.robot.Report.LeafPort;
import dev.sortie.script.ScriptException;
import dev.sortie.script.ValueReader;
import dev.sortie.script.Values;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads a report from JSON. It accepts any form that is unambiguous, and refuses the rest. */
final class ReportReader {
    private ReportReader() {}

    /** Throws {@link IllegalArgumentException} with the reason to show. */
    static Report read(Reader json) {
        try {
            Map<?, ?> report = object(ValueReader.readFinite(HttpJson.MAPPER.createParser(json)), "the report");
            Object nodes = report.get("nodes");
            Object actions = report.get("actions");
            Object bootId = report.get("bootId");
            return new Report(
                    nodes == null
                            ? null
                            : list(nodes, "nodes").stream()
                                    .map(ReportReader::leaf)
                                    .toList(),
                    values(report.get("telemetry"), "telemetry"),
                    actions == null
                            ? List.of()
                            : list(actions, "actions").stream()
                                    .map(ReportReader::action)
                                    .toList(),
                    bootId == null ? null : bootId.toString());
        } catch (JacksonException e) {
            throw unreadable("it is not JSON: " + e.getOriginalMessage());
        } catch (ScriptException e) {
            throw unreadable(String.valueOf(e.getMessage()));
        }
    }

    private static ActionStatus action(@Nullable Object entry) {
        Map<?, ?> action = object(entry, "an entry of actions");
        // An entry without a state only reports progress. RUNNING is the safe reading, as it confirms no cancel.
        String state = text(action.get("state"), "RUNNING");
        return new ActionStatus(
                required(action, "id", "an action"),
                switch (state.toUpperCase(Locale.ROOT)) {
                    case "RUNNING" -> ActionState.RUNNING;
                    case "SUCCEEDED" -> ActionState.SUCCEEDED;
                    case "FAILED" -> ActionState.FAILED;
                    case "CANCELED", "CANCELLED" -> ActionState.CANCELED;
                    default ->
                        throw unreadable("an action's state is " + Values.describe(state)
                                + ", not RUNNING, SUCCEEDED, FAILED or CANCELED");
                },
                action.get("progress") instanceof Number progress ? progress.doubleValue() : null,
                values(action.get("outputs"), "an action's outputs"),
                text(action.get("message"), ""));
    }

    private static Leaf leaf(@Nullable Object entry) {
        Map<?, ?> node = entry instanceof String id ? Map.of("id", id) : object(entry, "an entry of nodes");
        return new Leaf(
                required(node, "id", "a node"),
                text(node.get("kind"), Leaf.ACTION).toLowerCase(Locale.ROOT),
                ports(node.get("ports"), ""),
                node.get("repeatable") == null ? null : Values.parseBoolean(String.valueOf(node.get("repeatable"))));
    }

    private static List<LeafPort> ports(@Nullable Object ports, String direction) {
        List<LeafPort> read = new ArrayList<>();
        if (ports instanceof Map<?, ?> named) {
            named.forEach((key, port) -> {
                boolean group = direction.isEmpty()
                        && (key.equals("inputs") || key.equals("outputs"))
                        && (port instanceof List || port instanceof Map);
                if (group) {
                    read.addAll(ports(port, StringUtils.chop(key.toString())));
                } else {
                    read.add(port(key.toString(), port, direction));
                }
            });
        } else {
            for (Object port : list(ports, "a node's ports")) {
                read.add(
                        port instanceof String name
                                ? port(name, null, direction)
                                : port(required(object(port, "a port"), "name", "a port"), port, direction));
            }
        }
        return read;
    }

    /** {@code details} is an object, or one word: a direction or a type. */
    private static LeafPort port(String name, @Nullable Object details, String groupDirection) {
        if (details instanceof Map<?, ?> fields) {
            Object fallback = fields.get("default");
            boolean json = fallback instanceof Map || fallback instanceof List;
            return new LeafPort(
                    name,
                    direction(text(fields.get("direction"), groupDirection)),
                    text(fields.get("type"), ""),
                    fallback == null ? null : (json ? "json:" : "") + Values.text(Values.of(fallback)));
        }
        String word = text(details, "");
        return direction(word).isEmpty()
                ? new LeafPort(name, groupDirection, word, null)
                : new LeafPort(name, direction(word), "", null);
    }

    private static String direction(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "input", "in", "input_port" -> "input";
            case "output", "out", "output_port" -> "output";
            case "inout", "inout_port" -> "inout";
            default -> "";
        };
    }

    @SuppressWarnings("unchecked") // The names in JSON are text.
    private static Map<String, @Nullable Object> values(@Nullable Object fields, String what) {
        // Lua and PHP write an empty object as [].
        return fields == null || (fields instanceof List<?> items && items.isEmpty())
                ? Map.of()
                : (Map<String, @Nullable Object>) object(fields, what);
    }

    private static Map<?, ?> object(@Nullable Object value, String what) {
        if (value instanceof Map<?, ?> fields) {
            return fields;
        }
        throw unreadable(what + " must be an object");
    }

    private static List<?> list(@Nullable Object value, String what) {
        if (value instanceof List<?> items) {
            return items;
        }
        if (value == null || value.equals(Map.of())) {
            return List.of();
        }
        throw unreadable(what + " must be a list");
    }

    private static String required(Map<?, ?> fields, String name, String what) {
        String value = text(fields.get(name), "");
        if (value.isEmpty()) {
            throw unreadable(what + " has no " + name);
        }
        return value;
    }

    private static String text(@Nullable Object value, String fallback) {
        return value == null ? fallback : value.toString();
    }

    static IllegalArgumentException unreadable(String cause) {
        return new IllegalArgumentException(Failures.unreadableReport(cause));
    }
}
