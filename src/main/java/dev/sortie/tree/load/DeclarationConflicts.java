package dev.sortie.tree.load;

import dev.sortie.memory.Work;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.load.Palette.Declaration;
import dev.sortie.tree.xml.Element;
import dev.sortie.tree.xml.Findings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Warns where it matters which of a leaf's declarations counts: once for its script, and once for each default. */
final class DeclarationConflicts {
    private static final String CODE = "conflicting-declarations";
    private static final Pattern TEXT_OR_SPACE = Pattern.compile("(\"[^\"]*\"|'[^']*')|\\s+");

    private final Palette palette;
    private final Map<String, Object> constants;
    private final Findings findings;

    /** For each leaf that was met, the warnings about defaults that no node has needed yet, by port. */
    private final Map<String, Map<String, String>> unreported = new HashMap<>();

    DeclarationConflicts(Palette palette, Map<String, Object> constants, Findings findings) {
        this.palette = palette;
        this.constants = constants;
        this.findings = findings;
    }

    /** Checks one use of a leaf. */
    void check(Element node, NodeModel model) {
        List<Declaration> all = palette.declarations(model.id());
        if (all.size() < 2) {
            return;
        }
        Map<String, String> warnings = unreported.computeIfAbsent(model.id(), unused -> {
            checkScripts(node, all);
            return compareDefaults(all);
        });
        for (PortModel port : model.ports()) {
            String warning = PortBinder.isLeftOut(node, port) ? warnings.remove(port.name()) : null;
            if (warning != null) {
                findings.warning(CODE, node.place(), warning);
            }
        }
    }

    private void checkScripts(Element node, List<Declaration> all) {
        Declaration first = all.get(0);
        String counts = first.model().script();
        if (counts == null) {
            return;
        }
        String bare = withoutSpaces(counts);
        for (Declaration other : all) {
            String script = other.model().script();
            if (script != null && !withoutSpaces(script).equals(bare)) {
                findings.warning(CODE, node.place(), message("scripts", first, counts, other, script));
                return;
            }
        }
    }

    private Map<String, String> compareDefaults(List<Declaration> all) {
        Declaration first = all.get(0);
        Map<String, String> warnings = new HashMap<>();
        for (Declaration other : all.subList(1, all.size())) {
            for (PortModel port : other.model().ports()) {
                PortModel own = first.model().port(port.name());
                if (own == null
                        || own.fallback() == null
                        || port.fallback() == null
                        || warnings.containsKey(port.name())) {
                    continue;
                }
                if (!isSame(own.type() == PortType.ANY ? port.type() : own.type(), own.fallback(), port.fallback())) {
                    String what = "defaults for '" + port.name() + "'";
                    warnings.put(port.name(), message(what, first, own.fallback(), other, port.fallback()));
                }
            }
        }
        return warnings;
    }

    /** Compares values, since an editor may write 0.5 as 0.500000. */
    private boolean isSame(PortType type, String one, String other) {
        try {
            return one.equals(other)
                    || (type != PortType.SCRIPT
                            && Work.briefly(() -> {
                                Work.count(type.bytesToParse(one) + type.bytesToParse(other));
                                return type.parse(one, constants).equals(type.parse(other, constants));
                            }));
        } catch (ScriptException e) {
            return false;
        }
    }

    private static String withoutSpaces(String script) {
        return TEXT_OR_SPACE.matcher(script).replaceAll("$1");
    }

    private static String message(String what, Declaration first, String counts, Declaration other, String ignored) {
        return "Two declarations of '" + first.model().id() + "' have different " + what + ". "
                + Values.describe(counts) + " at " + first.element().place() + " counts, and "
                + Values.describe(ignored) + " at " + other.element().place() + " is ignored.";
    }
}
