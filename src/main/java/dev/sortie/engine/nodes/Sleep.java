package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Action;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Runs for msec, then succeeds. Zero succeeds at once. */
final class Sleep extends Action {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.action(
                    "Sleep", "Waits.", PortModel.required("msec", PortType.UNSIGNED, "The wait in milliseconds.")),
            Sleep::new));

    private final Input millis;
    private final int deadline;

    private Sleep(NodeContext context) {
        super(context);
        millis = context.input("msec");
        deadline = context.runWord("deadline");
    }

    @Override
    protected int onStart(TreeState state) {
        long wait = millis.whole(state);
        if (wait == 0) {
            return SUCCESS;
        }
        state.set(deadline, state.after(wait));
        return onRunning(state);
    }

    @Override
    protected int onRunning(TreeState state) {
        return state.hasReached(state.get(deadline)) ? SUCCESS : RUNNING;
    }
}
