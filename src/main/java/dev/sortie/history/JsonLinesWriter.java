package dev.sortie.history;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One {@link LogLine} on each line. */
final class JsonLinesWriter implements LogWriter {
    private static final DateTimeFormatter MILLIS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private final LogBuffer output;
    private final Set<String> unwanted = new HashSet<>(Log.TYPES);
    private final String missionId;
    private final Map<EntryName, Object> written = new HashMap<>();
    private final Map<Long, Map<String, @Nullable Object>> inputsByRun = new HashMap<>();
    private TreeState tree;
    private Program program;
    private IntUnaryOperator ids = IntUnaryOperator.identity();
    private long formattedAt = -1;
    private String formatted = "";

    JsonLinesWriter(LogBuffer output, MissionSummary mission, TreeState tree, Collection<String> types) {
        this(output, mission.id(), tree, types);
        write(new LogLine.Opening(
                when(new Stamp(0, 0, mission.createdAt().toEpochMilli())),
                mission.id(),
                mission.name(),
                mission.robot(),
                program.name(),
                mission.createdBy(),
                mission.retryOf()));
    }

    /** For a dry run. */
    JsonLinesWriter(LogBuffer output, String id, TreeState tree) {
        this(output, id, tree, Log.TYPES);
        write(new LogLine.Opening(when(new Stamp(0, 0, 0)), id, null, null, program.name(), null, null));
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
            write(new LogLine.Transition(
                    when(stamp),
                    ids.applyAsInt(id),
                    program.path(id),
                    Status.name(from),
                    Status.name(to),
                    (from == Status.RUNNING && to == Status.IDLE && times > 0) ? true : null,
                    times > 1 ? times : null,
                    to == Status.FAILURE ? StringUtils.defaultIfEmpty(tree.message(id), null) : null));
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
        changes.forEach((scope, entries) -> write(new LogLine.Entries(
                when(stamp), scope == EntryName.MAIN ? null : ids.applyAsInt(scope), Json.plain(entries))));
    }

    @Override
    public void standIn(Stamp stamp, TreeCommand command) {
        if (wants("action")) {
            String id = missionId + "-" + command.run();
            started(stamp, command.nodeId(), id, command.inputs());
            ended(stamp, command.nodeId(), id, Report.ActionState.SUCCEEDED, "not simulated");
        }
    }

    @Override
    public void beganMidRun(Stamp stamp) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        program.telemetryKeys().forEach(key -> values.put(key, tree.read(new EntryName(EntryName.TELEMETRY, key))));
        if (!values.isEmpty() && wants("telemetry")) {
            write(new LogLine.Telemetry(when(stamp), Json.plain(values)));
        }
    }

    @Override
    public void entry(Stamp stamp, HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Telemetry telemetry && wants("telemetry")) {
            write(new LogLine.Telemetry(when(stamp), Json.plain(telemetry.values())));
        } else if (entry instanceof HistoryEntry.State state && wants("state")) {
            write(new LogLine.State(when(stamp), state.state(), state.waitingFor()));
        } else if (entry instanceof HistoryEntry.Given given && wants("command")) {
            write(new LogLine.Given(when(stamp), given.command(), given.by()));
        } else if (wants("action")) {
            actionEntry(stamp, entry);
        }
    }

    @Override
    public void lost(Stamp stamp, String reason) {
        write(new LogLine.Lost(when(stamp), reason));
    }

    @Override
    public void truncated(Stamp stamp, String reason, boolean goesOn) {
        output.addRegardless(bytes(new LogLine.Truncated(when(stamp), reason, goesOn ? stamp.tick() : null)));
    }

    private void actionEntry(Stamp stamp, HistoryEntry entry) {
        if (entry instanceof HistoryEntry.Start start) {
            inputsByRun.put(start.run(), Json.plain(start.inputs()));
        } else if (entry instanceof HistoryEntry.Action action) {
            if (action.state() == null) {
                started(stamp, action.node(), action.id(), inputsByRun.get(action.run()));
            } else {
                ended(
                        stamp,
                        action.node(),
                        action.id(),
                        action.state(),
                        StringUtils.defaultIfEmpty(action.message(), null));
            }
        } else if (entry instanceof HistoryEntry.Halt halt) {
            inputsByRun.remove(halt.run());
            write(new LogLine.Action(when(stamp), "halted", leaf(halt.node()), null, null, null, null, null));
        } else if (entry instanceof HistoryEntry.Result result) {
            inputsByRun.remove(result.run());
            if (!result.outputs().isEmpty()) {
                write(new LogLine.Action(
                        when(stamp),
                        "outputs",
                        leaf(result.node()),
                        null,
                        null,
                        null,
                        null,
                        Json.plain(result.outputs())));
            }
        }
    }

    private void started(Stamp stamp, int node, String id, @Nullable Map<String, @Nullable Object> inputs) {
        write(new LogLine.Action(when(stamp), "started", leaf(node), id, inputs, null, null, null));
    }

    private void ended(Stamp stamp, int node, String id, Report.ActionState state, @Nullable String message) {
        write(new LogLine.Action(when(stamp), "ended", leaf(node), id, null, state, message, null));
    }

    private boolean wants(String type) {
        return !output.isFull() && !unwanted.contains(type);
    }

    private LogLine.Leaf leaf(int node) {
        int id = ids.applyAsInt(node);
        return new LogLine.Leaf(
                id == 0 ? null : id,
                program.path(node),
                program.definition(node).model().id());
    }

    private LogLine.When when(Stamp stamp) {
        if (stamp.at() != formattedAt) {
            formattedAt = stamp.at();
            formatted = MILLIS.format(Instant.ofEpochMilli(formattedAt));
        }
        return new LogLine.When(stamp.tick(), stamp.time(), formatted);
    }

    private void write(LogLine line) {
        output.add(bytes(line));
    }

    private static byte[] bytes(LogLine line) {
        return (Json.write(line) + "\n").getBytes(UTF_8);
    }
}
