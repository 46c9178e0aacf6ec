package dev.sortie.engine;

import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import dev.sortie.tree.Port;
import dev.sortie.tree.TreeLimits;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The names of one use of a tree: which of them are its own, and which lead to its parent's. */
record Scope(int id, @Nullable Scope parent, Map<String, Port> ports, boolean autoremap) {
    static final Scope MAIN = new Scope(EntryName.MAIN, null, Map.of(), false);

    /** Follows a name to the scope that owns it. A dotted name goes where its first part does. */
    EntryName resolve(String name) {
        if (name.startsWith("@")) {
            return MAIN.resolve(StringUtils.stripStart(name, "@"));
        }
        if (name.startsWith(Reference.TELEMETRY)) {
            return new EntryName(EntryName.TELEMETRY, name.substring(Reference.TELEMETRY.length()));
        }
        String head = StringUtils.substringBefore(name, '.');
        for (Scope scope = this; ; scope = scope.parent) {
            Port whole = scope.ports.get(name);
            Port port = whole != null || head.length() == name.length() ? whole : scope.ports.get(head);
            if (scope.parent != null && port != null && port.key() != null) {
                String outer = whole != null ? port.key() : port.key() + name.substring(head.length());
                if (outer.length() > TreeLimits.MAX_NAME_LENGTH) {
                    throw new ScriptException(
                            Values.describe(name) + " stands for a name that is longer than the limit of "
                                    + TreeLimits.MAX_NAME_LENGTH + " characters");
                }
                return scope.parent.resolve(outer);
            }
            if (scope.parent == null || port != null || !scope.autoremap || name.startsWith("_")) {
                return new EntryName(scope.id, name);
            }
        }
    }

    EntryName writable(String name) {
        EntryName entry = resolve(name);
        if (entry.scope() == EntryName.TELEMETRY) {
            throw new ScriptException("'" + name + "' stands for telemetry and cannot be written");
        }
        if (entry.key().isBlank() || entry.key().length() > TreeLimits.MAX_NAME_LENGTH) {
            throw new ScriptException(Values.describe(name) + " is no name for an entry");
        }
        return entry;
    }
}
