package dev.sortie.tree.xml;

import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * Writes a tree as BehaviorTree.CPP's loggers give it to Groot2: one {@code BehaviorTree} for each use of a subtree,
 * every node with its {@code _uid}, and the models of the types.
 */
public final class ExpandedWriter {
    private static final long MAX_CHARACTERS = 32L << 20;
    private static final Pattern XML_NAME = Pattern.compile("(?!xml)[A-Za-z_][\\w.-]*");
    private static final NodeModel SUBTREE = NodeModel.of(
            NodeKind.SUBTREE.tag(),
            NodeKind.SUBTREE,
            "",
            PortModel.optional("_autoremap", PortType.BOOLEAN, "false", "Share entries by name."));

    private final Element root = Element.root();
    private final Map<String, NodeModel> models = new TreeMap<>();
    private final IntFunction<String> paths;
    private final Set<String> usedPaths = new HashSet<>();
    private int lastId;
    private long characters;

    private ExpandedWriter(IntFunction<String> paths) {
        this.paths = paths;
    }

    /**
     * {@code paths} gives the path of the node with an id.
     *
     * @throws IllegalArgumentException if the text would be too large
     */
    public static String write(String name, NodeDefinition top, IntFunction<String> paths) {
        ExpandedWriter writer = new ExpandedWriter(paths);

        writer.usedPaths.add(name);
        writer.addTree(name, "", top);
        Element palette = writer.root.addChild("TreeNodesModel");
        writer.models.values().forEach(model -> PaletteWriter.addModel(palette, model));
        return XmlWriter.indented(writer.root) + "\n";
    }

    private void addTree(String name, String path, NodeDefinition top) {
        Element tree = root.addChild("BehaviorTree");
        set(tree, "ID", name);
        set(tree, "_fullpath", path);
        addNode(tree, top, 0);
    }

    private void addNode(Element parent, NodeDefinition node, int depth) {
        int id = ++lastId;
        boolean subtree = node.model().kind() == NodeKind.SUBTREE;
        NodeModel model = subtree ? SUBTREE : node.model();
        models.putIfAbsent(model.id(), model);
        // The short form needs a type that is an XML name, and is not the tag of a kind of node.
        boolean asTag = subtree || (XML_NAME.matcher(model.id()).matches() && NodeKind.ofTag(model.id()) == null);
        Element element = parent.addChild(asTag ? model.id() : model.kind().tag());
        if (!asTag) {
            set(element, "ID", model.id());
        }
        characters += model.id().length() + depth * 8L;
        String path = subtree ? uniquePath(id) : "";
        if (subtree) {
            set(element, "ID", node.model().id());
            set(element, "_fullpath", path);
        } else {
            set(element, "name", node.name());
        }
        set(element, "_uid", String.valueOf(id));
        node.ports().values().stream()
                .filter(port -> XML_NAME.matcher(port.name()).matches() && Element.isPort(port.name()))
                .forEach(port -> set(element, port.name(), port.text()));
        node.attributes().guardTexts().forEach((guard, script) -> set(element, guard, script));
        if (subtree) {
            addTree(node.model().id(), path, node.children().get(0));
        } else {
            node.children().forEach(child -> addNode(element, child, depth + 1));
        }
    }

    /** Groot2 knows a subtree by its path, and the main tree by its ID. Two uses here may have one name. */
    private String uniquePath(int id) {
        String path = paths.apply(id);
        return usedPaths.add(path) ? path : path + "::" + id;
    }

    private void set(Element element, String attribute, String value) {
        characters += attribute.length() + value.length();
        if (characters > MAX_CHARACTERS) {
            throw new IllegalArgumentException(
                    "with its subtrees expanded, its tree passes the limit of " + (MAX_CHARACTERS >> 20) + " MiB");
        }
        // The attribute with a share of its element, and its text in a builder that grows and is copied twice.
        Work.count(3L * HeapSize.MAP_ENTRY + 3 * HeapSize.text(attribute.length() + value.length()));
        element.attributes.put(attribute, value);
    }
}
