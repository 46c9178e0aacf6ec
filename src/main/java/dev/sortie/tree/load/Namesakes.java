package dev.sortie.tree.load;

import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Format;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a built-in node from a robot's leaf of the same name. The two clash when version 4, Nav2 or Sortie introduced the
 * name after the leaf was written.
 */
final class Namesakes {
    private static final int EDITS_OF_A_TYPO = 2;

    private Namesakes() {}

    static boolean isRobotsLeaf(Element element, NodeModel builtIn, Project project, Target target) {
        NodeModel declared = project.palette.nodes.get(builtIn.id());
        NodeKind kind = declared != null ? declared.kind() : NodeKind.ofTag(element.tag());
        if (!builtIn.kind().isLeaf()) {
            boolean mayBeOffered = builtIn.has(NodeModel.Trait.YIELDS_NAME)
                    && (target.leaves().containsKey(builtIn.id())
                            || target.mode() == Target.Mode.UNHEARD_ROBOT
                            || target.mode() == Target.Mode.SIMULATED_ROBOT);
            return (kind != null ? kind.isLeaf() : mayBeOffered)
                    && element.children().isEmpty();
        }
        if (builtIn.has(NodeModel.Trait.YIELDS_NAME)) {
            return replacesNewerLeaf(element, builtIn, declared, target);
        }
        return project.format(element) != Format.VERSION_4
                && (kind != null || project.format(element) == Format.VERSION_3)
                && builtIn.ports().stream().anyMatch(PortModel::required)
                && builtIn.ports().stream()
                        .noneMatch(port -> element.attributes().containsKey(port.name()));
    }

    /**
     * For a built-in leaf that came after 0.1.0. {@code declared} is a palette's entry of that name, which editors also
     * write for the built-in node.
     */
    private static boolean replacesNewerLeaf(
            Element element, NodeModel builtIn, @Nullable NodeModel declared, Target target) {
        // A scenario names the built-in node too, to script it.
        if (target.leaves().containsKey(builtIn.id()) && !target.mode().isDryRun()) {
            return true;
        }
        if (target.mode() == Target.Mode.NO_ROBOT || target.mode() == Target.Mode.REAL_ROBOT) {
            return false;
        }
        // No robot says what it has, so the ports must tell.
        if (declared != null
                && (declared.kind() != builtIn.kind()
                        || declared.ports().stream().anyMatch(port -> builtIn.port(port.name()) == null))) {
            return true;
        }
        List<String> own = builtIn.ports().stream().map(PortModel::name).toList();
        List<String> given = element.attributes().keySet().stream()
                .filter(name -> Element.isPort(name) || own.contains(name))
                .toList();
        return builtIn.ports().stream().noneMatch(port -> port.required() && given.contains(port.name()))
                && (given.isEmpty()
                        || given.stream().anyMatch(name -> Spelling.nearest(name, own, EDITS_OF_A_TYPO) == null));
    }
}
