package dev.sortie.tree.load;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.PaletteReader;
import dev.sortie.tree.xml.TreeFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a project's files declare. Where several declare one ID, the first counts. */
final class Palette {
    final Map<String, NodeModel> nodes = new LinkedHashMap<>();

    private final Map<String, NodeModel> subtrees = new HashMap<>();
    private final Map<List<String>, NodeModel> subtreesByFile = new HashMap<>();

    Palette(List<TreeFile> files, Map<String, Object> constants, Findings findings) {
        for (TreeFile file : files) {
            for (NodeModel model : PaletteReader.read(file.declarations(), constants, findings)) {
                if (model.kind() == NodeKind.SUBTREE) {
                    subtreesByFile.putIfAbsent(List.of(model.id(), file.name()), withMandatoryInputs(model));
                    subtrees.putIfAbsent(model.id(), model);
                } else {
                    nodes.merge(model.id(), model, Palette::merge);
                }
            }
        }
    }

    /** The model in the tree's own file, else any. Only the first has mandatory ports: a copy elsewhere may be stale. */
    NodeModel subtree(Element tree) {
        String id = TreeIndex.id(tree);
        NodeModel model = subtreesByFile.getOrDefault(List.of(id, tree.file()), subtrees.get(id));
        return model != null ? model : NodeModel.of(id, NodeKind.SUBTREE, "");
    }

    private static NodeModel withMandatoryInputs(NodeModel model) {
        return model.withPorts(model.ports().stream()
                .map(port -> new PortModel(
                        port.name(),
                        port.direction(),
                        port.type(),
                        port.fallback(),
                        port.fallback() == null && port.direction().reads(),
                        port.description()))
                .toList());
    }

    /**
     * The first declaration wins, but a later one's script and marks are kept, because the copy that an editor
     * writes lacks them.
     */
    private static NodeModel merge(NodeModel first, NodeModel later) {
        NodeModel model =
                first.kind() == NodeKind.CONDITION && first.script() == null && later.script() != null ? later : first;
        return model.withMarksOf(first).withMarksOf(later);
    }
}
