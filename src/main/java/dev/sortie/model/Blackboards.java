package dev.sortie.model;

import dev.sortie.engine.EntryName;
import dev.sortie.engine.TreeState;
import dev.sortie.memory.HeapSize;
import dev.sortie.memory.Work;
import dev.sortie.script.Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All entries of a mission that are set.
 *
 * @param entries the main tree's
 * @param subtrees the uses of subtrees that have entries of their own
 */
public record Blackboards(Map<String, Object> entries, List<OfSubtree> subtrees) {
    /** {@code id} is that of the SubTree node. */
    public record OfSubtree(int id, String name, Map<String, Object> entries) {}

    /** {@code tree} must not change any more. */
    public static Blackboards of(TreeState tree) {
        Map<Integer, Map<String, Object>> byScope = new TreeMap<>();
        tree.forEachEntry((name, slot) -> {
            Object value = name.scope() > EntryName.MAIN ? tree.board().get(slot) : null;
            if (value != null) {
                Work.count(HeapSize.MAP + HeapSize.MAP_ENTRY);
                byScope.computeIfAbsent(name.scope(), scope -> new TreeMap<>()).put(name.key(), Values.forJson(value));
            }
        });
        return new Blackboards(
                tree.blackboard(),
                byScope.entrySet().stream()
                        .map(scope -> new OfSubtree(
                                scope.getKey(),
                                tree.program().definition(scope.getKey()).name(),
                                scope.getValue()))
                        .toList());
    }
}
