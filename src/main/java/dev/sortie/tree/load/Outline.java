package dev.sortie.tree.load;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node as far as its file could be understood, for drawing a tree that may have errors. Ids are depth first. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Outline(
        int id,
        @Nullable Integer parent,
        String name,
        String type,
        NodeKind kind,
        String file,
        int line,
        List<PortText> ports,
        Map<String, String> guards) {

    static final int MAX_NODES = 20_000;

    public record PortText(String name, PortModel.Direction direction, String text) {}

    /** The nodes of the main tree, or of the first that could be it. None if there is none, or if it is too large. */
    public static List<Outline> of(LoadResult loaded) {
        List<Outline> nodes = new ArrayList<>();
        loaded.drafts().stream()
                .findFirst()
                .map(LoadResult.Top::root)
                .filter(root -> root.size() <= MAX_NODES
                        && root.height() <= TreeLimits.MAX_DEPTH
                        && root.weight() <= TreeLimits.MAX_WEIGHT)
                .ifPresent(root -> add(nodes, root, null));
        return nodes;
    }

    private static void add(List<Outline> nodes, NodeDefinition node, @Nullable Integer parent) {
        int id = nodes.size() + 1;
        Work.count(HeapSize.MAP
                + (1L + node.ports().size() + node.attributes().guards().size()) * HeapSize.MAP_ENTRY);
        nodes.add(new Outline(
                id,
                parent,
                node.name(),
                node.model().id(),
                node.model().kind(),
                node.place().file(),
                node.place().line(),
                node.ports().values().stream()
                        .map(port -> new PortText(port.name(), port.model().direction(), port.text()))
                        .toList(),
                node.attributes().guardTexts()));
        node.children().forEach(child -> add(nodes, child, id));
    }
}
