package dev.sortie.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.model.MissionSummary;
import dev.sortie.robot.Report;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line, with its {@code type}, {@code tick}, {@code timeMs} and {@code at}. */
final class JsonLinesWriter implements LogWriter {
    private static final DateTimeFormatter MILLIS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final LogBuffer output;
    private final Set<String> unwanted = new HashSet<>(Log.TYPES);
    private final String missionId;
    private final Map<EntryName, Object> written = new HashMap<>();
    private final Map<Long, Map<String, Object>> inputsByRun = new HashMap<>();
    private TreeState tree;
    private Program program;
    private IntUnaryOperator ids = IntUnaryOperator.identity();
    private long formattedAt = -1;
    private String formatted = "";

    JsonLinesWriter(LogBuffer output, MissionSummary mission, TreeState tree, Collection<String> types) {
        this(output, mission.id(), tree, types);
        line("mission", new Stamp(0, 0, mission.createdAt().toEpochMilli()))
                .with("id", mission.id())
                .with("name", mission.name())
                .with("robot", mission.robot())
                .with("tree", program.name())
                .with("by", mission.createdBy())
                .with("retryOf", mission.retryOf())
                .write();
    }

    /** For a dry run. */
    JsonLinesWriter(LogBuffer output, String id, TreeState tree) {
        this(output, id, tree, Log.TYPES);
        line("mission", new Stamp(0, 0, 0))
                .with("id", id)
                .with("tree", program.name())
                .write();
    }

    private JsonLinesWriter(LogBuffer output, String id, TreeState tree, Collection<String> types) {
        this.output = output;
        unwanted.removeAll(Set.copyOf(types));
        this.tree = tree;
        missionId = id;
        program = tree.program();
    }

    @Override
    public void follow(TreeState state, IntUnaryOperator presentIds) {
        tree = state;
        program = state.program();
        ids = presentIds;
        written.keySet().removeIf(name -> name.scope() != EntryName.MAIN);
    }

    @Override
    public void node(Stamp stamp, int id, int from, int to, long times) {
        if (wants("node") && ids.applyAsInt(id) != 0) {
            line("node", stamp)
                    .about(id)
                    .with("previous", Status.name(from))
                    .with("status", Status.name(to))
                    .with("halted", (from == Status.RUNNING && to == Status.IDLE && times > 0) ? true : null)
                    .with("times", times > 1 ? times : null)
                    .with("message", to == Status.FAILURE ? StringUtils.defaultIfEmpty(tree.message(id), null) : null)
                    .write();
        }
    }

    @Override
    public void blackboardWritten(Stamp stamp) {
        if (!wants("blackboard")) {
            return;
        }
        Map<Integer, Map<String, @Nullable Object>> changes = new TreeMap<>();
        tree.forEachEntry((name, slot) -> {
            Object value = tree.board().get(slot);
            if (name.scope() != EntryName.TELEMETRY
                    && !Objects.equals(value, value == null ? written.remove(name) : written.put(name, value))) {
                changes.computeIfAbsent(name.scope(), scope -> new TreeMap<>()).put(name.key(), value);
            }
        });
        changes.forEach((scope, entries) -> line("blackboard", stamp)
                .with("subtree", scope == EntryName.MAIN ? null : ids.applyAsInt(scope))
                .with("entries", Json.plain(entries))
                .write());
    }

    @Override
    public void standIn(Stamp stamp, TreeCommand command) {
        if (wants("action")) {
            String id = missionId + "-" + command.run();
            action(stamp, "started", command.nodeId())
                    .with("id", id)
                    .with("inputs", command.inputs())
                    .write();
            action(stamp, "ended", command.nodeId())
                    .with("id", id)
                    .with("state", Report.ActionState.SUCCEEDED)
                    .with("message", "not simulated")
                    .write();
        }
    }

    @Override
    public void beganMidRun(Stamp stamp) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        program.telemetryKeys().forEach(key -> values.put(key, tree.read(new EntryName(EntryName.TELEMETRY, key))));
        if (!values.isEmpty()) {
            line("telemetry", stamp).with("values", Json.plain(values)).write();
        }
    }

    @Override
    public void entry(Stamp stamp, HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Telemetry telemetry) {
            line("telemetry", stamp)
                    .with("values", Json.plain(telemetry.values()))
                    .write();
        } else if (entry instanceof HistoryEntry.Start start) {
            inputsByRun.put(start.run(), start.inputs());
        } else if (entry instanceof HistoryEntry.Action action) {
            action(stamp, action.state() == null ? "started" : "ended", action.node())
                    .with("id", action.id())
                    .with("inputs", action.state() == null ? inputsByRun.get(action.run()) : null)
                    .with("state", action.state())
                    .with("message", StringUtils.defaultIfEmpty(action.message(), null))
                    .write();
        } else if (entry instanceof HistoryEntry.Halt halt) {
            inputsByRun.remove(halt.run());
            action(stamp, "halted", halt.node()).write();
        } else if (entry instanceof HistoryEntry.Result result) {
            inputsByRun.remove(result.run());
            if (!result.outputs().isEmpty()) {
                action(stamp, "outputs", result.node())
                        .with("outputs", Json.plain(result.outputs()))
                        .write();
            }
        } else if (entry instanceof HistoryEntry.State state) {
            line("state", stamp)
                    .with("state", state.state())
                    .with("waitingFor", state.waitingFor())
                    .write();
        } else if (entry instanceof HistoryEntry.Given given) {
            line("command", stamp)
                    .with("command", given.command())
                    .with("by", given.by())
                    .write();
        }
    }

    @Override
    public void lost(Stamp stamp, String reason) {
        line("lost", stamp).with("reason", reason).write();
    }

    @Override
    public void truncated(Stamp stamp, String reason, boolean goesOn) {
        output.addLast(line("truncated", stamp)
                .with("reason", reason)
                .with("fromTick", goesOn ? stamp.tick() : null)
                .bytes());
    }

    private boolean wants(Object type) {
        return !output.isFull() && !unwanted.contains(type);
    }

    private Line action(Stamp stamp, String phase, int node) {
        return line("action", stamp)
                .with("phase", phase)
                .about(node)
                .with("action", program.definition(node).model().id());
    }

    private Line line(String type, Stamp stamp) {
        if (stamp.at() != formattedAt) {
            formattedAt = stamp.at();
            formatted = MILLIS.format(Instant.ofEpochMilli(formattedAt));
        }
        return new Line()
                .with("type", type)
                .with("tick", stamp.tick())
                .with("timeMs", stamp.time())
                .with("at", formatted);
    }

    private final class Line {
        private final Map<String, Object> fields = new LinkedHashMap<>();

        Line with(String name, @Nullable Object value) {
            if (value != null) {
                fields.put(name, value);
            }
            return this;
        }

        Line about(int node) {
            int id = ids.applyAsInt(node);
            return with("nodeId", id == 0 ? null : id).with("node", program.path(node));
        }

        byte[] bytes() {
            return (Json.write(fields) + "\n").getBytes(UTF_8);
        }

        void write() {
            if (wants(requireNonNull(fields.get("type")))) {
                output.add(bytes());
            }
        }
    }
}
