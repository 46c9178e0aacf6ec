package dev.sortie.model;

import dev.sortie.common.Refusal;
import dev.sortie.engine.Program;
import dev.sortie.tree.xml.ExpandedWriter;

/** A tree as BehaviorTree.CPP gives it to Groot2, in a log file or to its monitor. */
public final class ExpandedXml {
    /** Groot2's formats have 16 bits for a node's id. */
    private static final int MAX_NODES = 0xFFFF;

    private ExpandedXml() {}

    public static String of(Program program) {
        if (program.size() > MAX_NODES) {
            throw Refusal.invalid(
                    "Groot2's formats hold at most " + MAX_NODES + " nodes, and this tree has " + program.size() + ".");
        }
        try {
            return ExpandedWriter.write(program.name(), program.definition(1), program::path);
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("The mission cannot be shown in Groot2: " + e.getMessage() + ".");
        }
    }
}
