package dev.sortie.tree.load;

import dev.sortie.memory.Work;
import dev.sortie.script.Reference;
import dev.sortie.script.Script;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Spelled;
import dev.sortie.script.Values;
import dev.sortie.tree.Dialect;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.TreeLimits;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the text of a port as what it stands for: an entry, a script, or a literal of the port's type. */
final class PortBinder {
    private final Map<String, Object> constants;
    private final Dialect dialect;
    private final Findings findings;
    private final Map<String, Script> parsed = new HashMap<>();

    PortBinder(Map<String, Object> constants, Dialect dialect, Findings findings) {
        this.constants = constants;
        this.dialect = dialect;
        this.findings = findings;
    }

    /**
     * A palette's default is often prose, such as "Current time". One that does not fit the port is left out, and the
     * robot applies its own.
     */
    void bindFallback(Element element, NodeModel model, PortModel port, String text, Map<String, Port> ports) {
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

    /** Adds the port to {@code ports}, unless its text is blank or refused. */
    void bind(Element element, NodeModel model, PortModel port, String text, Map<String, Port> ports) {
        String key = key(port, text);
        if (key != null) {
            checkKey(element, port, key);
            ports.put(port.name(), new Port(port, text, key, null, null));
        } else if (isEmpty(port, text)) {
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

    /** Whether a node gives the port no value, so that its default applies. */
    static boolean isLeftOut(Element element, PortModel port) {
        String text = element.attributes().get(port.name());
        return text == null || isEmpty(port, text);
    }

    private static boolean isEmpty(PortModel port, String text) {
        return text.isBlank() && !takesEmptyText(port);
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
            return port.type().parse(text, constants);
        });
        if (model.kind() != NodeKind.SUBTREE || port.type() != PortType.ANY || !value.equals(text)) {
            return value;
        }
        // A subtree's scripts compute with its ports, so text that spells a number or a boolean counts as one.
        Object typed = Spelled.of(text);
        return dialect == Dialect.RELEASE_0_1 && typed instanceof Spelled spelled ? spelled.value() : typed;
    }

    /** The key in {@code {key}}, or null for a literal. */
    static @Nullable String key(PortModel port, String text) {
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

    /** Null after an error. {@code where} names the attribute in it. */
    @Nullable
    Script script(Element element, String where, String source) {
        try {
            return parsed.computeIfAbsent(source, unused -> Script.parse(source, constants));
        } catch (ScriptException e) {
            findings.error("script", element.place(), "In " + where + ": " + e.getMessage() + ".");
            return null;
        }
    }
}
