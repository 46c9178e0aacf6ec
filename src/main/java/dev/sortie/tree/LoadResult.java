package dev.sortie.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What loading gave.
 *
 * @param root the main tree's top node; null if there is an error, or if the files were only checked and have no
 *     single main tree
 */
public record LoadResult(
        @Nullable String mainTree, @Nullable NodeDefinition root, List<Diagnostic> diagnostics) {
    public boolean valid() {
        return diagnostics.stream().noneMatch(found -> found.severity() == Diagnostic.Severity.ERROR);
    }
}
