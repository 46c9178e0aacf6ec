package dev.sortie.engine.nodes;

import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.TreeState;
import dev.sortie.script.ScriptException;
import dev.sortie.tree.NodeDefinition;
import dev.sortie.tree.Port;
import org.jspecify.annotations.Nullable;

/** A port that counts children. A negative number counts from the end: -1 is all of them. */
final class Threshold {
    private final Input input;
    private final int children;

    Threshold(NodeContext context, String port) {
        input = context.input(port);
        children = context.definition().children().size();
    }

    /** Refuses a node all of whose ports are thresholds if a literal one is out of reach. */
    static @Nullable String problem(NodeDefinition node) {
        for (Port port : node.ports().values()) {
            if (port.literal() instanceof Number count
                    && count.doubleValue() > node.children().size()) {
                return outOfReach(
                                port.name(), count.longValue(), node.children().size()) + ".";
            }
        }
        return null;
    }

    long count(TreeState state) {
        long count = input.whole(state);
        if (count > children) {
            throw new ScriptException(outOfReach(input.port(), count, children));
        }
        return count < 0 ? Math.max(children + count + 1, 0) : count;
    }

    boolean isRelative(TreeState state) {
        return input.whole(state) < 0;
    }

    private static String outOfReach(String port, long count, int children) {
        return port + " is " + count + ", which is more than the number of children, " + children;
    }
}
