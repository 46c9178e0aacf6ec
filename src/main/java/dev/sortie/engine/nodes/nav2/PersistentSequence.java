package dev.sortie.engine.nodes.nav2;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.Input;
import dev.sortie.engine.KeepsPlace;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.Output;
import dev.sortie.engine.Status;
import dev.sortie.engine.TreeState;
import dev.sortie.engine.nodes.Models;
import dev.sortie.script.Reference;
import dev.sortie.tree.PortModel;
import dev.sortie.tree.PortType;
import org.jspecify.annotations.Nullable;

/**
 * A Sequence whose place is an entry, which survives a halt and goes back to 0 when the sequence ends. If someone moves
 * the place away from a running child, that child is halted; Nav2 would leave it running unattended.
 */
final class PersistentSequence extends Node implements KeepsPlace {
    private static final String PLACE = "current_child_idx";

    static final NodeType TYPE = NodeType.of(
            Models.control(
                    "PersistentSequence",
                    "A Sequence that keeps its place in an entry.",
                    new PortModel(
                            PLACE,
                            PortModel.Direction.INOUT,
                            PortType.UNSIGNED,
                            null,
                            true,
                            "The entry with the current child's index. Set it to 0 first.")),
            PersistentSequence::new);

    private final Input place;
    private final Output nextPlace;

    /** One more than the index of the running child. */
    private final int running;

    private PersistentSequence(NodeContext context) {
        super(context);
        place = context.input(PLACE);
        nextPlace = context.output(PLACE);
        running = context.word("running");
    }

    @Override
    protected int tick(TreeState state) {
        int index = (int) Math.min(place.whole(state), children.length);
        int before = (int) state.get(running) - 1;
        if (before >= 0 && before != index && place.entry() != null) {
            resetChildren(state);
        }
        int result = SUCCESS;
        while (index < children.length && result != FAILURE) {
            result = children[index++].execute(state);
            if (result == RUNNING) {
                state.set(running, index);
                return RUNNING;
            }
            nextPlace.set(state, index);
        }
        halt(state);
        nextPlace.set(state, 0);
        return Status.of(result != FAILURE);
    }

    @Override
    protected void halt(TreeState state) {
        state.set(running, 0);
        resetChildren(state);
    }

    @Override
    public void forgetPlace(TreeState state) {
        nextPlace.set(state, 0);
    }

    @Override
    public @Nullable Reference placeEntry() {
        return place.entry();
    }
}
