package dev.sortie.tree;

import dev.sortie.memory.Frozen;
import dev.sortie.memory.HeapSize;
import dev.sortie.script.Script;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node of a file. A subtree's nodes are shared by all its uses, so definitions form a graph without cycles. */
public final class NodeDefinition {
    // Measured, and rounded up.
    private static final int BYTES_OF_A_NODE = 104;
    private static final int BYTES_OF_A_PORT = 32;

    private final NodeModel model;
    private final Place place;
    private final Attributes attributes;
    private final List<NodeDefinition> children;
    private final int size;
    private final int height;
    private final int weight;
    private final @Nullable NodeDefinition firstSafetyCondition;

    /**
     * What a node's attributes say.
     *
     * @param condition the script of a condition that a palette defines
     */
    public record Attributes(
            Map<String, Port> ports,
            Map<Guard, Script> guards,
            @Nullable Script condition,
            boolean safety,
            boolean autoremap) {

        /** The guards' scripts by their attributes. */
        public Map<String, String> guardTexts() {
            Map<String, String> texts = new LinkedHashMap<>();
            guards.forEach((guard, script) -> texts.put(guard.attribute(), script.source()));
            return texts;
        }

        public Stream<Script> scripts() {
            Stream<Script> inPorts = ports.values().stream().flatMap(port -> Stream.ofNullable(port.script()));
            return Stream.concat(Stream.concat(guards.values().stream(), inPorts), Stream.ofNullable(condition));
        }

        /** Whether the text of a port or a script holds this. Much cheaper than going through their names. */
        public boolean mentions(String text) {
            for (Port port : ports.values()) {
                if (port.text().contains(text) || port.name().contains(text)) {
                    return true;
                }
            }
            for (Script guard : guards.values()) {
                if (guard.source().contains(text)) {
                    return true;
                }
            }
            return condition != null && condition.source().contains(text);
        }

        public long weight() {
            long weight = condition == null ? 0 : Port.weight(condition);
            for (Port port : ports.values()) {
                weight += port.weight();
            }
            for (Script guard : guards.values()) {
                weight += Port.weight(guard);
            }
            return weight;
        }
    }

    public NodeDefinition(NodeModel model, Place place, Attributes attributes, List<NodeDefinition> children) {
        this.model = model;
        this.place = place;
        this.attributes = attributes;
        this.children = Frozen.list(children);
        long nodes = 1;
        long total = attributes.weight();
        int tallest = 0;
        NodeDefinition safety = attributes.safety() ? this : null;
        for (NodeDefinition child : this.children) {
            nodes += child.size;
            total += child.weight;
            tallest = Math.max(tallest, child.height);
            safety = safety != null ? safety : child.firstSafetyCondition;
        }
        size = (int) Math.min(nodes, Integer.MAX_VALUE);
        weight = (int) Math.min(total, Integer.MAX_VALUE);
        height = tallest + 1;
        firstSafetyCondition = safety;
    }

    /** The node's type. For a SubTree, its id is that of the tree. */
    public NodeModel model() {
        return model;
    }

    public Place place() {
        return place;
    }

    /** The name attribute, or else the type. */
    public String name() {
        return place.node();
    }

    public boolean isRobotAction() {
        return model.kind() == NodeKind.ACTION && model.has(NodeModel.Trait.ROBOT);
    }

    public Attributes attributes() {
        return attributes;
    }

    public Map<String, Port> ports() {
        return attributes.ports();
    }

    /** The port's literal, or null if it is left out or names an entry. */
    public @Nullable Object literal(String port) {
        Port found = ports().get(port);
        return found == null ? null : found.literal();
    }

    public List<NodeDefinition> children() {
        return children;
    }

    /** The number of nodes from here down, with subtrees expanded. */
    public int size() {
        return size;
    }

    /** The number of levels from here down, with subtrees expanded. */
    public int height() {
        return height;
    }

    public int weight() {
        return weight;
    }

    /** At least what this takes on the heap, without its children and its model. */
    public long bytes() {
        long bytes = BYTES_OF_A_NODE + (name().equals(model.id()) ? 0 : HeapSize.text(name()));
        bytes += bytes(ports()) + bytes(attributes.guards());
        for (Port port : ports().values()) {
            bytes += BYTES_OF_A_PORT
                    + HeapSize.text(port.text())
                    + (port.model().direction() == PortModel.Direction.UNDECLARED
                            ? BYTES_OF_A_PORT + HeapSize.text(port.name())
                            : 0)
                    + HeapSize.of(port.key())
                    + (port.text().equals(port.literal()) ? 0 : HeapSize.of(port.literal()))
                    + (port.script() == null ? 0 : port.script().bytes());
        }

        for (Script guard : attributes.guards().values()) {
            bytes += HeapSize.text(guard.source()) + guard.bytes();
        }
        return attributes.condition() == null
                ? bytes
                : bytes + attributes.condition().bytes();
    }

    /** A map of one entry is a single object. */
    private static long bytes(Map<?, ?> map) {
        return (map.size() < 2 ? 0 : HeapSize.MAP) + (long) map.size() * HeapSize.MAP_ENTRY;
    }

    /** The same for whole trees, with each subtree and each model that is not built in once. */
    public static long bytesBelow(List<NodeDefinition> roots, Map<String, NodeModel> builtIn) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        seen.addAll(builtIn.values());
        return roots.stream()
                .filter(seen::add)
                .mapToLong(root -> root.bytesBelow(seen))
                .sum();
    }

    private long bytesBelow(Set<Object> seen) {
        long bytes = bytes() + (seen.add(model) ? HeapSize.of(model) : 0);
        for (NodeDefinition child : children) {
            bytes += model.kind() != NodeKind.SUBTREE || seen.add(child) ? child.bytesBelow(seen) : 0;
        }
        return bytes;
    }

    public @Nullable NodeDefinition firstSafetyCondition() {
        return firstSafetyCondition;
    }
}
