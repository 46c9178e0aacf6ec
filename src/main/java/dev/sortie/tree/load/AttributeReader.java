package dev.sortie.tree.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.sortie.memory.Frozen;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.tree.Catalog;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.Guard;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads one node's attributes against its model: ports, guards and flags. */
final class AttributeReader {
    static final String SAFETY = "_safety";
    private static final List<String> RESERVED = Stream.concat(
                    Guard.BY_ATTRIBUTE.keySet().stream().sorted(), Stream.of(SAFETY, Element.AUTOREMAP))
            .toList();
    static final NodeDefinition.Attributes NONE =
            new NodeDefinition.Attributes(Collections.emptyMap(), Collections.emptyMap(), null, false, false);

    private final PortBinder binder;
    private final Findings findings;

    private long weight;
    private int undeclaredPorts;

    AttributeReader(Catalog catalog, Dialect dialect, Findings findings) {
        binder = new PortBinder(catalog.constants(), dialect, findings);
        this.findings = findings;
    }

    NodeDefinition.Attributes read(Element element, NodeModel model) {
        if (weight > TreeLimits.MAX_WEIGHT) {
            return NONE;
        }
        NodeDefinition.Attributes attributes = readAll(element, model);
        // A palette's default ports are copied into every node of their type, so the limit is checked while the tree is
        // built, before they can fill the memory.
        weight += attributes.weight() + model.ports().size();
        if (weight > TreeLimits.MAX_WEIGHT) {
            findings.error(
                    "limit",
                    element.place(),
                    "The project has more ports and scripts than the limit of " + TreeLimits.MAX_WEIGHT
                            + " characters.");
        }
        return attributes;
    }

    private NodeDefinition.Attributes readAll(Element element, NodeModel model) {
        Map<String, Port> ports = new LinkedHashMap<>();
        Map<Guard, Script> guards = new EnumMap<>(Guard.class);
        element.attributes().forEach((name, text) -> {
            if (name.startsWith("_")) {
                readGuard(element, name, text, guards);
            } else if (isPort(name, model)) {
                PortModel port = requireNonNullElseGet(model.port(name), () -> undeclared(element, model, name));
                binder.bind(element, model, port, text, ports);
            }
        });
        boolean autoremap = element.flag(Element.AUTOREMAP, findings);
        for (PortModel port : model.ports()) {
            if (!ports.containsKey(port.name()) && !autoremap) {
                leftOut(element, model, port, ports);
            }
        }
        if (model.kind() == NodeKind.CONDITION
                && model.has(NodeModel.Trait.ROBOT)
                && !model.has(NodeModel.Trait.STAND_IN)) {
            reportIgnoredPorts(element, model);
        }
        boolean safety = element.flag(SAFETY, findings) || model.has(NodeModel.Trait.SAFETY);
        if (safety && model.kind() != NodeKind.CONDITION) {
            findings.error("safety", element.place(), "Only a condition can be marked as a safety condition.");
        }
        Script condition = model.script() == null ? null : binder.script(element, "its palette", model.script());
        if (ports.isEmpty() && guards.isEmpty() && condition == null && !safety && !autoremap) {
            return NONE;
        }
        return new NodeDefinition.Attributes(Frozen.map(ports), Frozen.map(guards), condition, safety, autoremap);
    }

    /** Reads the model of a tree that runs on its own, where the mission's blackboard takes the place of a caller. */
    MainInputs readInputs(Element tree, NodeModel model) {
        List<String> required = new ArrayList<>();
        Map<String, Port> defaults = new LinkedHashMap<>();
        for (PortModel port : model.ports()) {
            String fallback = port.fallback();
            if (!isMainInput(port)) {
                continue;
            }
            // A default in braces names an entry of the caller, and so gives a main tree no value.
            if (fallback != null && PortBinder.key(port, fallback) == null) {
                binder.bindFallback(tree, model, port, fallback, defaults);
            } else if (port.required()) {
                required.add(port.name());
            }
        }
        Map<String, Object> values = new LinkedHashMap<>();
        defaults.forEach((name, port) -> values.put(name, requireNonNullElse(port.literal(), port.text())));
        return new MainInputs(tree.place(), required, values);
    }

    /** Whether a mission's blackboard can give this port of its main tree. */
    static boolean isMainInput(PortModel port) {
        return port.direction().reads()
                && Element.isPort(port.name())
                && !port.name().startsWith(Reference.TELEMETRY);
    }

    /** {@code WithResource} and {@code Rendezvous} take their own name as an input. No palette can declare such a port. */
    private static boolean isPort(String attribute, NodeModel model) {
        return Element.isPort(attribute)
                ? !(attribute.equals(Element.REPEATABLE) && takesRepeatable(model))
                : (model.has(NodeModel.Trait.YIELDS_NAME) && model.port(attribute) != null);
    }

    /** Whether the attribute {@code repeatable} is Sortie's to read, and not a port of the robot's. */
    static boolean takesRepeatable(NodeModel model) {
        return model.kind() == NodeKind.ACTION
                && model.has(NodeModel.Trait.ROBOT)
                && model.port(Element.REPEATABLE) == null;
    }

    private void reportIgnoredPorts(Element element, NodeModel model) {
        element.attributes().keySet().stream()
                .filter(name -> Element.isPort(name) && element.attribute(name) != null)
                .findFirst()
                .ifPresent(name -> findings.warning(
                        "condition-port",
                        element.place(),
                        "The port '" + name + "' has no effect: a robot's condition only reads the telemetry '"
                                + model.id()
                                + "'. To use ports, give the condition a script in a palette, or make it an action."));
    }

    private void readGuard(Element element, String name, String text, Map<Guard, Script> guards) {
        Guard guard = Guard.BY_ATTRIBUTE.get(name);
        if (guard != null && !text.isBlank()) {
            Script script = binder.script(element, name, text);
            if (script != null) {
                guards.put(guard, script);
            }
        } else if (!RESERVED.contains(name)) {
            // Editors add attributes of their own. But a misspelt guard would let the node run unguarded.
            String meant = Spelling.nearest(name, RESERVED, name.length() < 8 ? 1 : 2);
            if (meant != null) {
                findings.error(
                        "unknown-port", element.place(), "There is no '" + name + "'. Did you mean '" + meant + "'?");
            }
        }
    }

    private PortModel undeclared(Element element, NodeModel model, String name) {
        boolean open = model.has(NodeModel.Trait.ROBOT) || model.kind() == NodeKind.SUBTREE;
        boolean likeGuard = Guard.BY_ATTRIBUTE.containsKey("_" + name);
        if (open
                && !likeGuard
                && (model.kind() != NodeKind.ACTION || model.ports().isEmpty())) {
            return PortModel.undeclared(name);
        }
        List<String> free = undeclaredPorts++ > Findings.MAX_OF_A_SEVERITY
                ? List.of()
                : model.ports().stream()
                        .map(PortModel::name)
                        .filter(port -> !element.attributes().containsKey(port))
                        .toList();
        String missing = "'" + model.id() + "' has no port '" + name + "'.";
        String guard = likeGuard ? " Did you mean '_" + name + "'?" : "";
        if (!open || likeGuard) {
            String hint = guard + findings.hint(name, free);
            findings.error(
                    "unknown-port",
                    element.place(),
                    missing + (hint.isEmpty() && !free.isEmpty() ? " It has: " + Spelling.list(free) + "." : hint));
        } else {
            findings.warning(
                    "unknown-port", element.place(), missing + " It is sent as it is." + findings.hint(name, free));
        }
        return PortModel.undeclared(name);
    }

    private void leftOut(Element element, NodeModel model, PortModel port, Map<String, Port> ports) {
        String fallback = port.fallback();
        weight += fallback == null ? 0 : fallback.length();
        if (fallback != null && (port.direction().reads() || PortBinder.key(port, fallback) != null)) {
            binder.bindFallback(element, model, port, fallback, ports);
        } else if (port.required() && !isGiven(element, model, port)) {
            findings.error(
                    "missing-port", element.place(), "'" + model.id() + "' needs the port '" + port.name() + "'.");
        }
    }

    /** BehaviorTree.CPP takes a subtree's port that an editor left blank as given. */
    private static boolean isGiven(Element element, NodeModel model, PortModel port) {
        return model.kind() == NodeKind.SUBTREE
                ? element.attributes().containsKey(port.name())
                : element.attribute(port.name()) != null;
    }
}
