package dev.sortie.tree.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.script.Script;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.NodeKind;
import dev.sortie.tree.NodeModel;
import dev.sortie.tree.Placeholders;
import dev.sortie.tree.Port;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import dev.sortie.tree.Spelling;
import dev.sortie.tree.analysis.ExpandedTree.Entry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Which nodes read and write which entries. */
final class EntryUsage {
    static final int SEVERAL = -1;
    static final int NOBODY = 0;

    private static final int MAX_HINTS = 10;

    private final ExpandedTree tree;
    private final Map<Entry, Integer> firstReader = new LinkedHashMap<>();

    /** The one node that writes an entry, or {@link #SEVERAL}. */
    private final Map<Entry, Integer> writer = new HashMap<>();

    private final Set<Entry> given = new HashSet<>();
    private boolean writesAny;

    EntryUsage(ExpandedTree tree, NodeModel model) {
        this.tree = tree;
        for (PortModel port : model.ports()) {
            given.add(new Entry(ExpandedTree.MAIN, port.name()));
            writer.put(new Entry(ExpandedTree.MAIN, port.name()), SEVERAL);
        }
        for (int id = 1; id <= tree.definition(1).size(); id++) {
            add(id, tree.definition(id));
        }
    }

    /** The one node that writes the entry or the value that it is a field of, else {@link #SEVERAL} or {@link #NOBODY}. */
    int writer(Entry entry) {
        return writesAny ? SEVERAL : writer.getOrDefault(entry, writer.getOrDefault(holder(entry), NOBODY));
    }

    void reportUnwritten(Analysis analysis, boolean ofMainScope) {
        Set<Entry> reported = new HashSet<>();
        firstReader.forEach((entry, id) -> {
            Entry holder = holder(entry);
            boolean main = entry.scope() == ExpandedTree.MAIN;
            if (writesAny
                    || (main && !ofMainScope)
                    || given.contains(entry)
                    || given.contains(holder)
                    || !reported.add(holder)) {
                return;
            }
            NodeDefinition reader = tree.definition(id);
            String fix = main
                    ? "Give it in the mission's blackboard, or write it first."
                    : "Pass it as a port of " + Analysis.mention(tree.definition(entry.scope()), reader)
                            + ", or write it first.";
            analysis.warn(
                    "never-written",
                    reader,
                    "The entry '" + holder.key() + "' is read, but no node writes it. " + fix
                            + hint(holder, reported.size()),
                    main ? List.of(entry.key(), holder.key()) : List.of());
        });
    }

    private String hint(Entry entry, int count) {
        return count > MAX_HINTS
                ? ""
                : Spelling.hint(
                        entry.key(),
                        writer.keySet().stream()
                                .filter(other -> other.scope() == entry.scope()
                                        && given.contains(other)
                                        && !firstReader.containsKey(other))
                                .map(Entry::key)
                                .sorted()
                                .toList());
    }

    private static Entry holder(Entry entry) {
        return new Entry(entry.scope(), StringUtils.substringBefore(entry.key(), '.'));
    }

    private void add(int id, NodeDefinition node) {
        NodeCategory category = NodeCategory.of(node);
        for (Script guard : node.attributes().guards().values()) {
            add(id, guard);
        }
        for (Port port : node.ports().values()) {
            if (category == NodeCategory.SUBTREE) {
                if (port.key() == null) {
                    write(id, new Entry(id, port.name()), true);
                }
            } else if (category == NodeCategory.WATCH && port.name().equals("entry")) {
                // A tree that watches an entry expects someone else to write it.
                write(id, tree.resolve(id, requireNonNullElse(port.key(), port.text())), true);
            } else if (port.script() != null) {
                add(id, port.script());
            } else if (category == NodeCategory.SET && port.name().equals("output_key") && port.key() == null) {
                write(id, tree.resolve(id, port.text()), true);
            } else if (port.key() != null) {
                add(id, node, port, port.key());
            } else if (category == NodeCategory.CALL) {
                Placeholders.keys(port.literal()).forEach(key -> read(id, key));
            }
        }
    }

    private void add(int id, NodeDefinition node, Port port, String key) {
        NodeModel model = node.model();
        NodeCategory category = NodeCategory.of(node);
        boolean robots = model.has(NodeModel.Trait.ROBOT);
        boolean unused = robots && model.kind() == NodeKind.CONDITION;
        boolean optional = !robots
                && model.script() == null
                && port.text().equals(port.model().fallback());
        if (port.model().direction().writes()) {
            write(id, tree.resolve(id, key), true);
        } else if (!unused && !optional) {
            read(id, key);
        }
        writesAny |= (category == NodeCategory.SET && port.name().equals("output_key"))
                || (port.model().type() == PortType.SCRIPT && category == NodeCategory.ALWAYS_SUCCESS);
    }

    private void add(int id, Script script) {
        script.reads().forEach(name -> read(id, name));
        boolean creates = script.source().contains(":=");
        script.writes()
                .forEach(name -> write(
                        id, tree.resolve(id, name), creates || !script.reads().contains(name)));
    }

    private void read(int id, String name) {
        Entry entry = tree.resolve(id, name);
        if (entry != null) {
            firstReader.putIfAbsent(entry, id);
        }
    }

    /** {@code creates} is false for a write such as {@code count += 1}, which needs a value to begin with. */
    private void write(int id, @Nullable Entry entry, boolean creates) {
        if (entry != null) {
            writer.merge(entry, id, (first, second) -> SEVERAL);
            if (creates) {
                given.add(entry);
            }
        }
    }
}
