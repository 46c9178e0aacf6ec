package dev.sortie.tree.load;

import dev.sortie.tree.Diagnostic;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeModel;
import java.util.List;

/**
 * What loading gave.
 *
 * @param tops the trees that could be the main one: none after an error, and several only in validation
 * @param drafts the same trees in spite of errors, which are only fit to be shown
 */
public record LoadResult(List<Top> tops, List<Top> drafts, List<Diagnostic> diagnostics) {
    /**
     * A tree that runs on its own.
     *
     * @param model its ID, and the ports by which a palette says what it expects on the blackboard
     */
    public record Top(NodeModel model, NodeDefinition root, MainInputs inputs) {}

    public boolean valid() {
        return diagnostics.stream().noneMatch(found -> found.severity() == Diagnostic.Severity.ERROR);
    }
}
