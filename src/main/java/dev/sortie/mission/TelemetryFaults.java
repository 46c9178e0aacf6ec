package dev.sortie.mission;

import dev.sortie.engine.EntryName;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Reference;
import dev.sortie.script.Values;

/**
 * Tells the failures that a robot's telemetry caused from a mission's own. A failure carries its cause only as a message,
 * so this looks there for the telemetry that the failed node reads.
 */
final class TelemetryFaults {
    /** How the message begins if the blackboard has no room for the telemetry. */
    static final String NO_ROOM = "With the robot's telemetry ";

    private TelemetryFaults() {}

    static boolean caused(Failure failure, TreeState tree) {
        Integer node = failure.nodeId();
        if (node == null) {
            return failure.message().startsWith(NO_ROOM);
        }
        return tree.program().telemetryKeys().stream().anyMatch(key -> blames(failure, node, key, tree));
    }

    private static boolean blames(Failure failure, int node, String key, TreeState tree) {
        Program program = tree.program();
        EntryName name = new EntryName(EntryName.TELEMETRY, key);
        Integer slot = program.slot(name);
        if (slot == null || !program.mayTouch(node, slot)) {
            return false;
        }
        String message = failure.message();
        Reference entry = Reference.toEntry(Reference.TELEMETRY + key, slot);
        if (message.contains(entry.whyUnset()) || message.contains(" reads '" + entry.name() + "', and ")) {
            return true;
        }
        // A script's error quotes its operands. If the robot's is a number or a flag, the other is the unusable one.
        Object value = tree.read(name);
        boolean robotsOwnWords = failure.kind() != Failure.Kind.ERROR && program.node(node) instanceof RemoteAction;
        return value != null
                && !(value instanceof Number || value instanceof Boolean)
                && !robotsOwnWords
                && message.contains(Values.describe(value));
    }
}
