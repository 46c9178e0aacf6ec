package dev.sortie.tree.load;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import dev.sortie.tree.xml.PaletteReader;
import dev.sortie.tree.xml.TreeFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a project's files declare. Where several declare one ID, the first counts. */
final class Palette {
    final Map<String, NodeModel> nodes = new LinkedHashMap<>();

    private final Map<String, List<Declaration>> declarations = new HashMap<>();
    private final Map<String, NodeModel> subtrees = new HashMap<>();
    private final Map<List<String>, NodeModel> subtreesByFile = new HashMap<>();

    record Declaration(NodeModel model, Element element) {}

    Palette(List<TreeFile> files, Map<String, Object> constants, Findings findings) {
        for (TreeFile file : files) {
            for (Element element : file.declarations()) {
                PaletteReader.read(List.of(element), constants, findings).forEach(model -> add(model, element));
            }
        }
    }

    private void add(NodeModel model, Element element) {
        if (model.kind() == NodeKind.SUBTREE) {
            subtreesByFile.putIfAbsent(List.of(model.id(), element.file()), withMandatoryInputs(model));
            subtrees.putIfAbsent(model.id(), model);
            return;
        }
        List<Declaration> all = declarations.computeIfAbsent(model.id(), unused -> new ArrayList<>(1));
        NodeModel earlier = nodes.getOrDefault(model.id(), model);
        // The copy that an editor writes lacks the script and the marks, so those of a later declaration are kept.
        boolean replaces = earlier.kind() == NodeKind.CONDITION && earlier.script() == null && model.script() != null;
        all.add(replaces ? 0 : all.size(), new Declaration(model, element));
        nodes.put(model.id(), replaces ? model.withMarksOf(earlier) : earlier.withMarksOf(model));
    }

    /** All declarations of a node type, beginning with the one that counts. */
    List<Declaration> declarations(String id) {
        return declarations.getOrDefault(id, List.of());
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
}
