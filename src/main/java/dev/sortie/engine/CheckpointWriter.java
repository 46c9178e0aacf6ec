package dev.sortie.engine;

import static dev.sortie.engine.Status.IDLE;

import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a state's arrays into a {@link TreeCheckpoint}. */
final class CheckpointWriter {
    private static final Double NEGATIVE_ZERO = -0.0;

    private final TreeState state;
    private final Program program;
    private final List<TreeCheckpoint.NodeState> nodes = new ArrayList<>();
    private final List<TreeCheckpoint.Entry> entries = new ArrayList<>();
    private final List<TreeCheckpoint.Entry> telemetry = new ArrayList<>();

    CheckpointWriter(TreeState state) {
        this.state = state;
        program = state.program();
    }

    TreeCheckpoint write() {
        for (int id = 1; id <= program.size(); id++) {
            addNode(id);
        }
        state.forEachEntry(this::addEntry);
        return new TreeCheckpoint(
                program.size(),
                state.now,
                state.runs,
                state.wantsTick(),
                state.culprit,
                state.blamedParent,
                nodes,
                entries,
                telemetry,
                state.interruptions == null ? null : state.interruptions.toStore());
    }

    private void addNode(int id) {
        Map<String, Object> words = null;
        Map<String, Object> cells = null;
        Map<String, Long> counts = null;
        for (Layout.Field field : program.info(id).fields()) {
            if (field.kind() == Layout.Kind.CELL) {
                cells = with(cells, field.name(), stored(state.cell(field.index())));
            } else if (state.get(field.index()) != 0) {
                long word = state.get(field.index());
                words = with(
                        words,
                        field.name(),
                        field.kind() == Layout.Kind.STATUS ? Status.name((int) word) : (Object) word);
            }
        }
        for (int place = 0; place < Counters.STRIDE; place++) {
            long count = state.count(id * Counters.STRIDE + place);
            counts = with(counts, Counters.NAMES.get(place), count == 0 ? null : count);
        }
        int marks = state.statuses[id];
        String message = state.message(id);
        if (marks != 0 || words != null || cells != null || counts != null || !message.isEmpty()) {
            nodes.add(new TreeCheckpoint.NodeState(
                    id,
                    program.definition(id).model().id(),
                    nameUnlessIdle(marks & Status.MASK),
                    nameUnlessIdle(marks >> Status.BITS),
                    words,
                    cells,
                    counts,
                    message.isEmpty() ? null : message));
        }
    }

    private void addEntry(EntryName name, int slot) {
        Layout layout = program.layout();
        int version = state.board.version(slot);
        Object value = state.board.get(slot);
        Spelled spelled = state.board.object(slot) instanceof Spelled found ? found : null;
        // The main tree's defaults are stored too, so that they outlast a change of the tree.
        Object initial = name.scope() == EntryName.MAIN ? null : layout.initialValues.get(slot);
        if (slot >= layout.entries.size()
                || version != (initial == null ? 0 : 1)
                || !Objects.equals(spelled != null ? spelled : value, initial)) {
            Integer subtree = name.scope() > EntryName.MAIN ? name.scope() : null;
            (name.scope() == EntryName.TELEMETRY ? telemetry : entries)
                    .add(new TreeCheckpoint.Entry(
                            subtree, name.key(), version, stored(value), spelled == null ? null : spelled.text()));
        }
    }

    private static @Nullable Object stored(@Nullable Object value) {
        return value == null || NEGATIVE_ZERO.equals(value) ? value : Values.forJson(value);
    }

    private static @Nullable String nameUnlessIdle(int status) {
        return status == IDLE ? null : Status.name(status);
    }

    private static <V> @Nullable Map<String, V> with(@Nullable Map<String, V> map, String key, @Nullable V value) {
        if (value == null) {
            return map;
        }
        Map<String, V> grown = map == null ? new TreeMap<>() : map;
        grown.put(key, value);
        return grown;
    }
}
