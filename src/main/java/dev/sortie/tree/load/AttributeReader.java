package dev.sortie.tree.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.sortie.memory.Frozen;
import dev.sortie.memory.Work;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.Catalog;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.Guard;
import dev.sortie.tree.MainInputs;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads one node's attributes against its model: ports, guards and flags. */
final class AttributeReader {
    static final String SAFETY = "_safety";
    private static final List<String> RESERVED = Stream.concat(
                    Guard.BY_ATTRIBUTE.keySet().stream().sorted(), Stream.of(SAFETY, Element.AUTOREMAP))
            .toList();
    private static final NodeDefinition.Attributes NONE =
            new NodeDefinition.Attributes(Collections.emptyMap(), Collections.emptyMap(), null, false, false);

    private final Catalog catalog;
    private final Dialect dialect;
    private final Findings findings;
    private final Map<String, Script> parsed = new HashMap<>();
    private long weight;
    private int undeclaredPorts;

    AttributeReader(Catalog catalog, Dialect dialect, Findings findings) {
        this.dialect = dialect;
        this.catalog = catalog;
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
                bind(element, model, port, text, ports);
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
        Script condition = model.script() == null ? null : script(element, "its palette", model.script());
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
            if (fallback != null && key(port, fallback) == null) {
                bindFallback(tree, model, port, fallback, defaults);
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
            Script script = script(element, name, text);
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
        if (fallback != null && (port.direction().reads() || key(port, fallback) != null)) {
            bindFallback(element, model, port, fallback, ports);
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

    /**
     * A palette's default is often prose, such as "Current time". One that does not fit the port is left out, and the
     * robot applies its own.
     */
    private void bindFallback(Element element, NodeModel model, PortModel port, String text, Map<String, Port> ports) {
        if (key(port, text) == null && port.type() != PortType.SCRIPT) {
            try {
                ports.put(port.name(), new Port(port, text, null, literal(model, port, text), null));
            } catch (ScriptException e) {
                findings.warning(
                        "palette",
                        element.place(),
                        "The default of '" + port.name() + "' is left out: " + e.getMessage() + ".");
            }
        } else {
            bind(element, model, port, text, ports);
        }
    }

    private void bind(Element element, NodeModel model, PortModel port, String text, Map<String, Port> ports) {
        String key = key(port, text);
        if (key != null) {
            checkKey(element, port, key);
            ports.put(port.name(), new Port(port, text, key, null, null));
        } else if (text.isBlank() && !takesEmptyText(port)) {
            return;
        } else if (!port.direction().reads() && model.kind() != NodeKind.SUBTREE) {
            findings.warning(
                    "literal-output",
                    element.place(),
                    "The output '" + port.name() + "' is dropped. To keep it, name an entry in braces: {"
                            + StringUtils.abbreviate(text, TreeLimits.MAX_NAME_LENGTH) + "}.");
        } else if (port.type() == PortType.SCRIPT) {
            ports.put(port.name(), new Port(port, text, null, null, script(element, port.name(), text)));
        } else {
            try {
                ports.put(port.name(), new Port(port, text, null, literal(model, port, text), null));
            } catch (ScriptException e) {
                findings.error("bad-value", element.place(), "The port '" + port.name() + "': " + e.getMessage() + ".");
            }
        }
    }

    private static boolean takesEmptyText(PortModel port) {
        return port.direction().reads()
                && switch (port.type()) {
                    case ANY, TEXT, LIST, TEXTS, INTEGERS, NUMBERS, BOOLEANS -> true;
                    default -> false;
                };
    }

    private Object literal(NodeModel model, PortModel port, String text) {
        Object value = Work.briefly(() -> {
            Work.count(port.type().bytesToParse(text));
            return port.type().parse(text, catalog.constants());
        });
        if (model.kind() != NodeKind.SUBTREE || port.type() != PortType.ANY || !value.equals(text)) {
            return value;
        }
        // A subtree's scripts compute with its ports, so text that spells a number or a boolean counts as one.
        Object typed = Spelled.of(text);
        return dialect == Dialect.RELEASE_0_1 && typed instanceof Spelled spelled ? spelled.value() : typed;
    }

    /** The key in {@code {key}}, or null for a literal. */
    private static @Nullable String key(PortModel port, String text) {
        String bare = text.strip();
        return bare.equals("{=}") || bare.equals("=") ? port.name() : Element.bracedKey(bare);
    }

    private void checkKey(Element element, PortModel port, String key) {
        if (key.length() > TreeLimits.MAX_NAME_LENGTH || key.contains("\"")) {
            findings.error(
                    "bad-value",
                    element.place(),
                    "The port '" + port.name() + "': braces name an entry, and " + Values.describe(key)
                            + " is no entry's name. Start a JSON literal with json:");
        } else if (key.startsWith(Reference.TELEMETRY) && port.direction() == PortModel.Direction.OUTPUT) {
            findings.error("bad-value", element.place(), "The output '" + port.name() + "' cannot write telemetry.");
        }
    }

    private @Nullable Script script(Element element, String where, String source) {
        try {
            return parsed.computeIfAbsent(source, unused -> Script.parse(source, catalog.constants()));
        } catch (ScriptException e) {
            findings.error("script", element.place(), "In " + where + ": " + e.getMessage() + ".");
            return null;
        }
    }
}
