package dev.sortie.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.common.Json;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.Transitions;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Work;
import dev.sortie.mission.checkpoint.HistoryEntry;
import dev.sortie.simulation.RunListener;
import dev.sortie.simulation.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a dry run's log as it goes, in the lines of a mission's. The wall clock begins at the epoch. */
public final class SimulationLog implements RunListener {
    private static final int MAX_BYTES = 8 << 20;

    private final LogBuffer output = new LogBuffer();
    private final List<TreeCommand> standIns = new ArrayList<>();
    private @Nullable TreeState tree;
    private @Nullable LogWriter writer;
    private @Nullable Transitions transitions;
    private LogWriter.Stamp stamp = new LogWriter.Stamp(0, 0, 0);
    private int countedBytes;
    private boolean cut;

    @Override
    public void began(TreeState state) {
        LogWriter lines = new JsonLinesWriter(output, Simulator.MISSION_ID, state);
        tree = state;
        writer = lines;
        transitions = new Transitions(state, (id, from, to, times) -> lines.node(stamp, id, from, to, times));
    }

    @Override
    public void ticked(long atMs) {
        TreeState state = requireNonNull(tree);
        if (hasRoom(atMs, state.now()) && !state.isSettled()) {
            requireNonNull(transitions).report(TreeEffects.nodeInError(state));
            standIns.forEach(command -> requireNonNull(writer).standIn(stamp, command));
            requireNonNull(writer).blackboardWritten(stamp);
        } else if (!cut) {
            requireNonNull(transitions).catchUp();
        }
        standIns.clear();
    }

    @Override
    public void entry(long atMs, HistoryEntry entry) {
        if (!hasRoom(atMs, entry instanceof HistoryEntry.Input input ? input.time() : -1)) {
            return;
        }
        requireNonNull(writer).entry(stamp, entry);
        if (TreeEffects.halts(entry)) {
            requireNonNull(transitions).report(0);
        }
        if (TreeEffects.writes(entry)) {
            writer.blackboardWritten(stamp);
        }
    }

    @Override
    public void stoodIn(RemoteAction action, long run, Map<String, Object> inputs) {
        standIns.add(TreeCommand.start(action.type(), inputs, action.id(), run, true));
    }

    @Override
    @SuppressWarnings("unchecked") // Each line is an object.
    public List<Map<String, Object>> log() {
        List<Map<String, Object>> lines = new ArrayList<>();
        while (output.waiting() > 0) {
            new String(output.take(), UTF_8).lines().forEach(line -> lines.add(Json.read(line, Map.class)));
        }
        return lines;
    }

    /** Moves the stamp on. {@code treeTime} is negative where an entry does not tell. */
    private boolean hasRoom(long atMs, long treeTime) {
        TreeState state = requireNonNull(tree);
        stamp = new LogWriter.Stamp(state.ticks() + state.skippedTicks(), Math.max(stamp.time(), treeTime), atMs);
        Work.count(output.waiting() - countedBytes);
        countedBytes = output.waiting();
        if (!cut && (countedBytes > MAX_BYTES || output.isFull())) {
            cut = true;
            requireNonNull(writer)
                    .truncated(stamp, "The log reached its limit of " + (MAX_BYTES >> 20) + " MiB.", false);
        }
        return !cut;
    }
}
