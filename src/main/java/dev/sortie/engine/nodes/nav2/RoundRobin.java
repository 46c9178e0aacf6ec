package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Input;
import dev.sortie.engine.KeepsPlace;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;

/**
 * A Fallback whose next run starts after the child that succeeded. It fails once all have failed in a row. Without
 * wrap_around it also fails when its last child ends, even with success. A failure or a halt takes it back to the first.
 */
final class RoundRobin extends Node implements KeepsPlace {
    static final NodeType TYPE = NodeType.of(
            Models.control(
                    "RoundRobin",
                    "Tries its children in turn until one succeeds, and starts at the next one next time.",
                    PortModel.optional(
                            "wrap_around", PortType.BOOLEAN, "false", "Go on with the first child after the last.")),
            RoundRobin::new);

    private final Input wrapAround;
    private final int current;
    private final int failures;

    private RoundRobin(NodeContext context) {
        super(context);
        wrapAround = context.input("wrap_around");
        current = context.word("child");
        failures = context.word("failures");
    }

    @Override
    protected int tick(TreeState state) {
        int skipped = 0;
        while (state.get(failures) + skipped < children.length) {
            int index = (int) state.get(current);
            int result = children[index].execute(state);
            if (result == RUNNING) {
                return RUNNING;
            }
            skipped += result == SKIPPED ? 1 : 0;
            if (index + 1 == children.length && !wrapAround.flag(state)) {
                break;
            }
            state.set(current, (index + 1) % children.length);
            if (result == SUCCESS) {
                state.set(failures, 0);
                resetChildren(state);
                return SUCCESS;
            }
            state.set(failures, state.get(failures) + (result == FAILURE ? 1 : 0));
        }
        halt(state);
        return skipped == children.length ? SKIPPED : FAILURE;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(current, 0);
        state.set(failures, 0);
        resetChildren(state);
    }

    @Override
    public void forgetPlace(TreeState state) {
        halt(state);
    }
}
