package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import java.util.List;

/**
 * ReactiveSequence and ReactiveFallback: start from the first child on every tick. When a child runs, all others are
 * reset, so an earlier child that starts to run halts a later one. SKIPPED if all children were.
 */
final class Reactive extends Node {
    static final List<NodeType> TYPES = List.of(
            NodeType.of(
                    Models.control(
                            "ReactiveSequence", "A Sequence that checks its earlier children again on every tick."),
                    context -> new Reactive(context, SUCCESS)),
            NodeType.of(
                    Models.control(
                            "ReactiveFallback", "A Fallback that tries its earlier children again on every tick."),
                    context -> new Reactive(context, FAILURE)));

    private final int goOn;

    private Reactive(NodeContext context, int goOn) {
        super(context);
        this.goOn = goOn;
    }

    @Override
    protected int tick(TreeState state) {
        Node[] nodes = children;
        // A child that lets it go on is reset at once, as it would be at the end of this visit.
        int passed = passAndResetConditions(state, goOn);
        int outcome = passed > 0 ? goOn : SKIPPED;
        for (int index = passed; index < nodes.length; index++) {
            int result = nodes[index].execute(state);
            if (result == goOn) {
                outcome = result;
            } else if (result != SKIPPED) {
                resetChildrenFrom(state, result == RUNNING ? index + 1 : index);
                return result;
            }
            nodes[index].reset(state);
        }
        return outcome;
    }
}
