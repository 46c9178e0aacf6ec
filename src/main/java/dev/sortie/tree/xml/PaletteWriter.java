package dev.sortie.tree.xml;

import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes node types as a {@code TreeNodesModel} file, which Groot2 imports as a palette. */
public final class PaletteWriter {
    /** The types that Groot2 has built in or no longer supports. BehaviorTree.CPP's newest types are not among them,
     * because older releases of Groot2 lack those. */
    private static final Set<String> IN_THE_EDITOR = Set.of("""
            Sequence AsyncSequence SequenceWithMemory ReactiveSequence Fallback AsyncFallback ReactiveFallback
            Parallel ParallelAll IfThenElse WhileDoElse Switch2 Switch3 Switch4 Switch5 Switch6
            Inverter ForceSuccess ForceFailure Repeat RetryUntilSuccessful KeepRunningUntilFailure Timeout Delay
            RunOnce Precondition LoopInt LoopDouble LoopBool LoopString SubTree
            AlwaysSuccess AlwaysFailure Script ScriptCondition SetBlackboard UnsetBlackboard Sleep
            SequenceStar BlackboardCheckInt BlackboardCheckDouble BlackboardCheckString BlackboardCheckBool
            """.split("\\s+", 0));

    private PaletteWriter() {}

    /** Sorted by ID. Of two models with one ID, the first is written. */
    public static String write(Collection<NodeModel> models) {
        Map<String, NodeModel> sorted = new TreeMap<>();
        models.stream()
                .filter(model -> !IN_THE_EDITOR.contains(model.id()))
                .forEach(model -> sorted.putIfAbsent(model.id(), model));
        Element root = Element.root();
        Element palette = root.addChild("TreeNodesModel");
        sorted.values().forEach(model -> addModel(palette, model));
        return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + XmlWriter.indented(root) + "\n";
    }

    static void addModel(Element palette, NodeModel model) {
        Element element = palette.addChild(model.kind().tag());
        element.attributes.put("ID", model.id());
        if (model.script() != null) {
            element.attributes.put("script", model.script());
        }
        if (model.has(NodeModel.Trait.SAFETY)) {
            element.attributes.put("safety", "true");
        }
        if (model.has(NodeModel.Trait.UNREPEATABLE)) {
            element.attributes.put(Element.REPEATABLE, "false");
        }
        // An editor has a field for the name already, and BehaviorTree.CPP refuses a port that is so called.
        model.ports().stream()
                .filter(port -> Element.isPort(port.name()) || port.name().equals(Element.AUTOREMAP))
                .forEach(port -> addPort(element, port));
        if (!model.description().isEmpty()) {
            element.addChild("MetadataFields").addChild("Metadata").attributes.put("description", model.description());
        }
    }

    private static void addPort(Element model, PortModel port) {
        Element element = model.addChild(
                switch (port.direction()) {
                    case INPUT -> "input_port";
                    case OUTPUT -> "output_port";
                    case INOUT, UNDECLARED -> "inout_port";
                });
        element.attributes.put("name", port.name());
        if (!port.type().cppName().isEmpty()) {
            element.attributes.put("type", port.type().cppName());
        }
        if (port.fallback() != null) {
            element.attributes.put("default", port.fallback());
        }
        element.text = port.description();
    }
}
