package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.RUNNING;

import dev.sortie.engine.Alarm;
import dev.sortie.engine.Decorator;
import dev.sortie.engine.Input;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Renewable;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import java.util.List;

/** Halts its child and fails if that still runs after msec. Zero means no limit. */
final class Timeout extends Decorator implements Alarm, Renewable {
    static final List<NodeType> TYPES = List.of(NodeType.of(
            Models.decorator(
                    "Timeout",
                    "Halts its child and fails if that takes too long.",
                    PortModel.required("msec", PortType.UNSIGNED, "The limit in milliseconds; 0 is none.")),
            Timeout::new));

    private static final long NOT_STARTED = 0;
    private static final long EXPIRED = -1;

    private final Input millis;
    private final int deadline;

    private Timeout(NodeContext context) {
        super(context);
        millis = context.input("msec");
        deadline = context.word("deadline");
    }

    @Override
    protected int tick(TreeState state) {
        long due = state.get(deadline);
        if (due == EXPIRED) {
            state.set(deadline, NOT_STARTED);
            return fail(state, "its child ran out of time");
        }
        if (due == NOT_STARTED) {
            long limit = millis.whole(state);
            due = limit == 0 ? NONE : state.after(limit);
            state.set(deadline, due);
            state.setAlarm(due);
        }
        int result = tickChild(state);
        if (Status.isCompleted(result)) {
            state.set(deadline, NOT_STARTED);
        }
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        state.set(deadline, NOT_STARTED);
        resetChildren(state);
    }

    @Override
    public long deadline(TreeState state) {
        return state.get(deadline) > 0 ? state.get(deadline) : NONE;
    }

    @Override
    public void ring(TreeState state) {
        // A child that was being skipped gets a new limit when it does start.
        state.set(deadline, child.status(state) == RUNNING ? EXPIRED : NOT_STARTED);
        child.reset(state);
    }

    @Override
    public void renew(TreeState state) {
        state.set(deadline, NOT_STARTED);
    }
}
