package dev.sortie.engine;

import static dev.sortie.engine.Status.IDLE;
import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.ScriptException;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeKind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fills a new state from a {@link TreeCheckpoint}, and refuses what the program has no place for. */
final class CheckpointReader {
    private final TreeState state;
    private final Program program;

    CheckpointReader(TreeState state) {
        this.state = state;
        program = state.program();
    }

    void read(TreeCheckpoint checkpoint) {
        try {
            check(
                    checkpoint.size() == program.size(),
                    () -> "it has " + checkpoint.size() + " nodes and the tree " + program.size());
            state.now = checkpoint.time();
            state.runs = checkpoint.runs();
            state.culprit = nodeOrNone(checkpoint.culprit());
            state.blamedParent = nodeOrNone(checkpoint.blamedParent());
            if (checkpoint.wantsTick()) {
                state.requestTick();
            }
            whole(checkpoint.nodes(), "nodes").forEach(this::readNode);
            for (TreeCheckpoint.Entry entry : whole(checkpoint.entries(), "entries")) {
                readEntry(scope(entry.subtree()), entry);
            }
            for (TreeCheckpoint.Entry entry : whole(checkpoint.telemetry(), "telemetry")) {
                readEntry(EntryName.TELEMETRY, entry);
            }
            if (state.interruptions != null) {
                state.interruptions.restore(state, checkpoint.interruptions());
            }
        } catch (ScriptException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The checkpoint does not fit the tree: " + e.getMessage(), e);
        }
    }

    private void readNode(TreeCheckpoint.NodeState node) {
        int id = node(node.id());
        String type = program.definition(id).model().id();
        check(type.equals(node.type()), () -> "node " + id + " is " + type + " and was " + node.type());
        int status = node.status() == null ? IDLE : status(node.status());
        int last = node.last() == null ? IDLE : Status.named(node.last());
        check(status == IDLE || last == IDLE, () -> "node " + id + " has both a status and a last result");
        state.statuses[id] = (byte) (status | last << Status.BITS);
        orEmpty(node.words()).forEach((name, word) -> readWord(field(id, name, false), word));
        orEmpty(node.cells())
                .forEach((name, value) -> state.setCell(field(id, name, true).index(), value));
        orEmpty(node.counts()).forEach((name, count) -> {
            int place = Counters.NAMES.indexOf(name);
            check(
                    place >= 0 && count != null && count >= 0,
                    () -> "node " + id + " has a count '" + name + "' of " + count);
            state.addCount(id * Counters.STRIDE + place, count);
        });
        state.setMessage(id, requireNonNullElse(node.message(), ""));
    }

    private void readWord(Layout.Field field, @Nullable Object word) {
        if (field.kind() == Layout.Kind.STATUS) {
            state.set(field.index(), status(String.valueOf(word)));
        } else if (word instanceof Integer || word instanceof Long) {
            state.set(field.index(), ((Number) word).longValue());
        } else {
            throw new IllegalArgumentException("the word '" + field.name() + "' is not a whole number");
        }
    }

    private void readEntry(int scope, TreeCheckpoint.Entry entry) {
        check(entry.key() != null, () -> "an entry has no key");
        check(
                scope != EntryName.TELEMETRY || program.telemetrySlot(entry.key()) != null,
                () -> "the tree reads no telemetry '" + entry.key() + "'");
        int slot = state.entries.slot(new EntryName(scope, entry.key()));
        Object value = entry.value() == null ? null : Values.of(entry.value());
        state.board.set(slot, entry.spelling() == null ? value : Spelled.of(entry.spelling()));
        state.board.restoreVersion(slot, entry.version());
    }

    private Layout.Field field(int id, String name, boolean cell) {
        return program.info(id).fields().stream()
                .filter(field -> field.name().equals(name) && (field.kind() == Layout.Kind.CELL) == cell)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("node " + id + " keeps nothing named '" + name + "'"));
    }

    private int scope(@Nullable Integer subtree) {
        if (subtree == null) {
            return EntryName.MAIN;
        }
        check(
                program.definition(node(subtree)).model().kind() == NodeKind.SUBTREE,
                () -> "node " + subtree + " is no subtree");
        return subtree;
    }

    private int node(int id) {
        check(id >= 1 && id <= program.size(), () -> "there is no node " + id);
        return id;
    }

    private int nodeOrNone(int id) {
        return id == 0 ? 0 : node(id);
    }

    private static int status(String name) {
        int status = Status.named(name);
        check(status != Status.HALTED, () -> "there is no status " + name);
        return status;
    }

    private static <T> List<T> whole(@Nullable List<T> items, String name) {
        if (items == null || items.stream().anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException("'" + name + "' is missing or holds null");
        }
        return items;
    }

    private static <V> Map<String, V> orEmpty(@Nullable Map<String, V> map) {
        return map == null ? Map.of() : map;
    }

    private static void check(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise.get());
        }
    }
}
