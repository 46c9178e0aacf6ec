package dev.sortie.tree.load;

import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.Target;
import dev.sortie.tree.xml.Element;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a built-in leaf that came after 0.1.0 from a robot's leaf of the same name, which goes first. */
final class Namesakes {
    private static final int EDITS_OF_A_TYPO = 2;

    private Namesakes() {}

    /** {@code declared} is a palette's entry of that name. Editors also write one for the built-in node. */
    static boolean isRobotsLeaf(Element element, NodeModel builtIn, @Nullable NodeModel declared, Target target) {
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
