package dev.sortie.engine;

import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.InvalidTreeException;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Place;
import dev.sortie.tree.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.apache.commons.lang3.StringUtils;

/** Expands a definition's subtrees into nodes, and lays out the state that they need. */
final class Compiler {
    private static final NodeModel.Trait ROBOT = NodeModel.Trait.ROBOT;

    // Measured, and rounded up.
    private static final int BYTES_OF_A_NODE = 176;
    private static final int BYTES_OF_A_PORT = 64;
    private static final int BYTES_OF_A_FIELD = 48;
    private static final int BYTES_OF_A_SLOT = 24;
    private static final int BYTES_OF_GUARDS = 80;
    private static final int BYTES_OF_A_PALETTE_CONDITION = 1200;

    final Layout layout = new Layout();
    final IntPredicate declared = layout::isDeclared;
    final Set<String> nodeTypes = new TreeSet<>();
    final Map<String, NodeKind> robotLeaves = new TreeMap<>();

    /** By id; the first is unused. */
    final Program.NodeInfo[] nodes;

    private final NodeTypes types;
    private int lastId;

    Compiler(NodeDefinition root, NodeTypes types) {
        this.types = types;
        nodes = new Program.NodeInfo[root.size() + 1];
        compile(root, 0, Scope.MAIN);
    }

    Map<String, Object> constants() {
        return types.constants();
    }

    private Node compile(NodeDefinition definition, int parent, Scope scope) {
        int id = ++lastId;
        Scope inner = definition.model().kind() == NodeKind.SUBTREE ? enter(id, definition, scope) : scope;
        List<Node> children = new ArrayList<>(definition.children().size());
        for (NodeDefinition child : definition.children()) {
            children.add(compile(child, id, inner));
        }
        NodeContext context = new NodeContext(id, parent, definition, scope, children, this);
        Node node;
        try {
            node = create(context);
        } catch (ScriptException e) {
            Place place = definition.place();
            String message = StringUtils.capitalize(e.getMessage()) + ".";
            throw new InvalidTreeException(List.of(new Diagnostic(
                    Diagnostic.Severity.ERROR, "bad-value", place.file(), place.line(), place.node(), message)));
        }
        if (!(node instanceof SubTree)) {
            context.declarePorts();
        }
        if (node instanceof Condition condition) {
            condition.keepAnswers(context);
        }
        nodes[id] = new Program.NodeInfo(
                node, definition, parent, scope, context.touchedSlots(), context.fields(), isPure(definition));
        layout.count(bytes(nodes[id]));
        return node;
    }

    /** Without its scripts, references and entries, which count themselves. */
    private static long bytes(Program.NodeInfo info) {
        NodeDefinition definition = info.definition();
        int ports = definition.ports().size();
        int bound = definition.model().has(ROBOT)
                ? ports
                : Math.max(ports, definition.model().ports().size());
        return BYTES_OF_A_NODE
                + (long) bound * BYTES_OF_A_PORT
                + (long) info.fields().size() * BYTES_OF_A_FIELD
                + (info.touches() == null ? 0L : (long) info.touches().size() * BYTES_OF_A_SLOT)
                + (definition.attributes().guards().isEmpty() ? 0 : BYTES_OF_GUARDS)
                + (definition.attributes().condition() == null
                        ? 0
                        : BYTES_OF_A_PALETTE_CONDITION + (long) ports * BYTES_OF_A_PORT);
    }

    private Scope enter(int id, NodeDefinition subtree, Scope outer) {
        for (Port port : subtree.ports().values()) {
            if (port.literal() != null) {
                layout.initialValues.put(layout.allocate(new EntryName(id, port.name())), port.literal());
            }
        }
        return new Scope(id, outer, subtree.ports(), subtree.attributes().autoremap());
    }

    private Node create(NodeContext context) {
        NodeModel model = context.definition().model();
        Script condition = context.definition().attributes().condition();
        if (condition != null) {
            return new PaletteCondition(context, condition);
        }
        if (model.kind() == NodeKind.SUBTREE) {
            return new SubTree(context);
        }
        if (!model.has(ROBOT)) {
            nodeTypes.add(NodeTypes.storedName(model));
            return types.type(model.id()).create(context);
        }
        boolean standIn = model.has(NodeModel.Trait.STAND_IN);
        if (!standIn) {
            robotLeaves.put(model.id(), model.kind());
        }
        if (model.kind() == NodeKind.ACTION) {
            return new RemoteAction(context);
        }
        return standIn ? new FixedResult(context, SUCCESS) : new TelemetryCondition(context);
    }

    private static boolean isPure(NodeDefinition definition) {
        NodeModel model = definition.model();
        return model.has(NodeModel.Trait.PURE)
                || model.has(ROBOT)
                || model.script() != null
                || model.kind() == NodeKind.SUBTREE;
    }
}
