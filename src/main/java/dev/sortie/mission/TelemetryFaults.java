package dev.sortie.mission;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.EntryName;
import dev.sortie.engine.Failure;
import dev.sortie.engine.Program;
import dev.sortie.engine.RemoteAction;
import dev.sortie.engine.TreeState;
import dev.sortie.script.Reference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the failures that a robot's telemetry may have caused from a mission's own. */
final class TelemetryFaults {
    private TelemetryFaults() {}

    /** Whether a node could not be evaluated or sent, and reads telemetry that is missing or may be of the wrong type. */
    static boolean mayHaveCaused(Failure failure, TreeState tree) {
        Program program = tree.program();
        Integer node = failure.nodeId();
        if (node == null || Reference.blamesUnsetEntry(failure.message())) {
            return false;
        }
        boolean unsent = program.node(node) instanceof RemoteAction && tree.runs() == 0;
        return (unsent || failure.kind() == Failure.Kind.ERROR)
                && program.telemetryKeys().stream()
                        .map(key -> new EntryName(EntryName.TELEMETRY, key))
                        .anyMatch(name -> program.mayTouch(node, requireNonNull(program.slot(name)))
                                && isSuspect(tree.read(name)));
    }

    /** An object is judged by those of its fields that the node reads. */
    private static boolean isSuspect(@Nullable Object value) {
        return !(value instanceof Number || value instanceof Boolean || value instanceof Map);
    }
}
