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
        String head = ports.containsKey(name) ? name : StringUtils.substringBefore(name, '.');
        Port port = ports.get(head);
        if (parent != null && port != null && port.key() != null) {
            return parent.resolve(port.key() + name.substring(head.length()));
        }
        boolean inherited = port == null && autoremap && !name.startsWith("_");
        return parent != null && inherited ? parent.resolve(name) : new EntryName(id, name);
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
