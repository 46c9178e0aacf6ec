package dev.sortie.tree.xml;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.TreeLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads a {@code TreeNodesModel}. */
public final class PaletteReader {
    private static final Map<String, PortModel.Direction> DIRECTIONS = Map.of(
            "input_port", PortModel.Direction.INPUT,
            "output_port", PortModel.Direction.OUTPUT,
            "inout_port", PortModel.Direction.INOUT,
            "bidirectional_port", PortModel.Direction.INOUT);

    private static final List<String> MARKS = List.of("script", "safety", "_safety", Element.REPEATABLE);
    private static final int EDITS_OF_A_TYPO = 2;

    private PaletteReader() {}

    public static List<NodeModel> read(List<Element> declarations, Map<String, Object> constants, Findings findings) {
        List<NodeModel> models = new ArrayList<>();
        for (Element element : declarations) {
            NodeKind kind = NodeKind.ofTag(element.tag);
            String id = element.attribute("ID");
            if (kind == null || id == null) {
                findings.warning(
                        "palette",
                        element.place(),
                        "This palette entry is ignored: it must be an Action, Condition, Control, Decorator or SubTree"
                                + " with an ID.");
            } else {
                models.add(model(element, id, kind, constants, findings));
            }
        }
        return models;
    }

    private static NodeModel model(
            Element element, String id, NodeKind kind, Map<String, Object> constants, Findings findings) {
        Map<String, PortModel> ports = new LinkedHashMap<>();
        String description = requireNonNullElse(element.attribute("description"), "");
        for (Element child : element.children) {
            PortModel.Direction direction = DIRECTIONS.get(child.tag);
            String name = child.attribute("name");
            if (direction != null && ports.size() == TreeLimits.MAX_DECLARED_PORTS) {
                findings.error(
                        "limit",
                        element.place(),
                        "'" + id + "' has more than the limit of " + TreeLimits.MAX_DECLARED_PORTS + " ports.");
                break;
            } else if (direction != null && name != null) {
                PortType type = PortType.named(child.attributes.getOrDefault("type", ""));
                ports.put(name, new PortModel(name, direction, type, child.attribute("default"), false, child.text));
            } else if (child.tag.equals("description")) {
                description = child.text;
            } else if (child.tag.equals("MetadataFields")) {
                description = child.children.stream()
                        .flatMap(field -> Stream.ofNullable(field.attribute("description")))
                        .findFirst()
                        .orElse(description);
            }
        }
        NodeModel model = NodeModel.of(id, kind, description).withPorts(List.copyOf(ports.values()));
        if (kind.isLeaf()) {
            reportMisspeltMarks(element, id, findings);
        }
        if (element.isSafetyCondition(findings)) {
            model = model.with(NodeModel.Trait.SAFETY);
        }
        if (element.isUnrepeatable(findings)) {
            model = model.with(NodeModel.Trait.UNREPEATABLE);
        }
        String script = element.attribute("script");
        return script == null ? model : scripted(model, script, element, constants, findings);
    }

    /** Editors add attributes of their own, so only one that is nearly a mark is reported. */
    private static void reportMisspeltMarks(Element element, String id, Findings findings) {
        for (String name : element.attributes.keySet()) {
            String meant = MARKS.contains(name) ? null : Spelling.nearest(name, MARKS, EDITS_OF_A_TYPO);
            if (meant != null) {
                findings.warning(
                        "misspelt-mark",
                        element.place(),
                        "The attribute '" + name + "' of '" + id + "' is ignored. Did you mean '" + meant + "'?");
            }
        }
    }

    private static NodeModel scripted(
            NodeModel model, String source, Element element, Map<String, Object> constants, Findings findings) {
        try {
            Script script = Script.parse(source, constants);
            if (model.kind() != NodeKind.CONDITION) {
                throw new ScriptException("only a Condition can be defined by a script");
            }
            if (!script.writes().isEmpty()) {
                throw new ScriptException("a condition may not assign");
            }
            for (String name : script.reads()) {
                if (!name.startsWith(Reference.TELEMETRY)
                        && model.port(StringUtils.substringBefore(name, '.')) == null) {
                    throw new ScriptException(
                            "'" + name + "' is neither one of its ports nor telemetry (robot." + name + ")");
                }
            }
            return model.withScript(source);
        } catch (ScriptException e) {
            findings.error("script", element.place(), "In the script of '" + model.id() + "': " + e.getMessage() + ".");
            return model;
        }
    }
}
