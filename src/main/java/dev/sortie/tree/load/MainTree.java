package dev.sortie.tree.load;

import dev.sortie.tree.MainInputs;
import dev.sortie.tree.PortModel;
import java.util.List;
import java.util.Set;

/** A tree that could be the main one, with the inputs that a mission's blackboard can give it. */
public record MainTree(String id, String description, List<PortModel> inputs) {
    private static final int MAX_TREES = 100;

    /** Also lists trees that have errors. */
    public static List<MainTree> allOf(LoadResult loaded) {
        return loaded.drafts().stream().limit(MAX_TREES).map(MainTree::of).toList();
    }

    private static MainTree of(LoadResult.Top top) {
        MainInputs inputs = top.inputs();
        Set<String> required = Set.copyOf(inputs.required());
        return new MainTree(
                top.model().id(),
                top.model().description(),
                top.model().ports().stream()
                        .filter(AttributeReader::isMainInput)
                        .map(port -> new PortModel(
                                port.name(),
                                port.direction(),
                                port.type(),
                                inputs.defaults().containsKey(port.name()) ? port.fallback() : null,
                                required.contains(port.name()),
                                port.description()))
                        .toList());
    }
}
