package dev.sortie.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sortie.common.Refusal;
import dev.sortie.engine.Counters;
import dev.sortie.engine.EntryName;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.Measured;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A tree's nodes, depth first, with their state. */
public record TreeView(String tree, List<NodeView> nodes) {
    private static final int LARGEST_SHOWN_VALUE = 2000;
    private static final int BYTES_OF_A_NODE = 200;
    private static final long MAX_CHARACTERS = 32L << 20;

    /** {@code ticks} counts visits, and {@code skips} the evaluations that were saved. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record NodeView(
            int id,
            @Nullable Integer parent,
            String path,
            String name,
            String type,
            NodeKind kind,
            String file,
            int line,

            @Schema(allowableValues = {"IDLE", "RUNNING", "SUCCESS", "FAILURE"})
            String status,

            @Schema(allowableValues = {"SUCCESS", "FAILURE", "SKIPPED", "HALTED"}) @Nullable
            String lastResult,

            @JsonUnwrapped Counters counters,
            @Nullable String message,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<PortView> ports,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, String> guards,

            @Nullable Boolean safety) {}

    /**
     * A port of a node.
     *
     * @param text as in the file
     * @param value what the {@code entry} that it leads to holds now, unless the port is {@code stale}
     * @param stale whether the entry has changed since its running action was given {@code value}
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record PortView(
            String name,
            PortModel.Direction direction,
            String text,
            @Nullable EntryName entry,
            @Nullable Object value,
            @Nullable Boolean stale) {}

    /** {@code tree} must not change any more. {@code sent} has the inputs of its running actions, by their nodes. */
    public static TreeView of(TreeState tree, Map<Integer, Map<String, Object>> sent) {
        Program program = tree.program();
        Work.expect(
                (long) program.size() * BYTES_OF_A_NODE + program.definition(1).weight());
        long characters = 0;
        for (int id = 1; id <= program.size(); id++) {
            characters += program.path(id).length();
            for (PortView port : ports(tree, id, sent.get(id))) {
                characters += Values.weight(port.value());
            }
            if (characters > MAX_CHARACTERS) {
                throw Refusal.invalid("The tree's paths and values pass the limit of " + (MAX_CHARACTERS >> 20)
                        + " MiB for one view.");
            }
        }
        return new TreeView(program.name(), new Nodes(tree, sent));
    }

    /** Makes each node's view only when it is written, since all together take many times the tree's state. */
    private static final class Nodes extends AbstractList<NodeView> implements Measured {
        private final TreeState tree;
        private final Map<Integer, Map<String, Object>> sent;

        Nodes(TreeState tree, Map<Integer, Map<String, Object>> sent) {
            this.tree = tree;
            this.sent = sent;
        }

        @Override
        public NodeView get(int index) {
            return node(tree, Objects.checkIndex(index, size()) + 1, sent.get(index + 1));
        }

        @Override
        public int size() {
            return tree.program().size();
        }

        @Override
        public long heapBytes() {
            return tree.program().stateBytes() + tree.board().bytes();
        }

        @Override
        public Measured shared() {
            return tree.program();
        }
    }

    private static NodeView node(TreeState tree, int id, @Nullable Map<String, Object> sent) {
        Program program = tree.program();
        NodeDefinition definition = program.definition(id);
        MissionView.NodeChange status = MissionView.NodeChange.of(tree, id);

        return new NodeView(
                id,
                id == 1 ? null : program.parent(id),
                program.path(id),
                definition.name(),
                definition.model().id(),
                definition.model().kind(),
                definition.place().file(),
                definition.place().line(),
                status.status(),
                status.lastResult(),
                tree.counters(id),
                StringUtils.defaultIfEmpty(tree.message(id), null),
                ports(tree, id, sent),
                definition.attributes().guardTexts(),
                definition.attributes().safety() ? true : null);
    }

    private static List<PortView> ports(TreeState tree, int id, @Nullable Map<String, Object> sent) {
        List<String> stale = sent != null && tree.program().node(id) instanceof RemoteAction action
                ? action.staleInputs(tree, sent)
                : List.of();
        return tree.program().definition(id).ports().values().stream()
                .map(port -> port(tree, id, port, stale.contains(port.name()) ? sent : null))
                .toList();
    }

    private static PortView port(TreeState tree, int id, Port port, @Nullable Map<String, Object> sent) {
        EntryName entry = port.key() == null ? null : tree.program().resolve(id, port.key());
        Object held = sent != null ? sent.get(port.name()) : entry == null ? null : tree.read(entry);
        Object value = held == null ? null : Values.of(held);
        Object shown = value == null
                ? null
                : Values.weight(value) > LARGEST_SHOWN_VALUE ? Values.describe(value) : Values.forJson(value);
        return new PortView(
                port.name(), port.model().direction(), port.text(), entry, shown, sent == null ? null : true);
    }
}
