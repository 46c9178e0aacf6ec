package dev.sortie.engine.nodes;

import static dev.sortie.engine.Status.FAILURE;
import static dev.sortie.engine.Status.IDLE;
import static dev.sortie.engine.Status.RUNNING;
import static dev.sortie.engine.Status.SKIPPED;
import static dev.sortie.engine.Status.SUCCESS;

import dev.sortie.engine.KeepsPlace;
import dev.sortie.engine.Node;
import dev.sortie.engine.NodeContext;
import dev.sortie.engine.NodeType;
import dev.sortie.engine.TreeState;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sequence and its mirror image, Fallback: ticks the children in turn and resumes at the one that ran, until one gives
 * the result that ends it. SKIPPED if all children were. The Async forms yield after a child that ended in the tick
 * that started it. SequenceWithMemory does too, and keeps its place through a failure or a halt.
 */
final class Sequence extends Node implements KeepsPlace {
    static final List<NodeType> TYPES = List.of(
            type("Sequence", SUCCESS, false, false, "Ticks its children in turn until one fails."),
            type("AsyncSequence", SUCCESS, true, false, "A Sequence that can be interrupted between its children."),
            type("SequenceWithMemory", SUCCESS, true, true, "A Sequence that goes on where it failed or was halted."),
            type("Fallback", FAILURE, false, false, "Ticks its children in turn until one succeeds."),
            type("AsyncFallback", FAILURE, true, false, "A Fallback that can be interrupted between its children."));

    /** Looking through more nested sequences for the running one would cost more than the call that it saves. */
    private static final int MOST_LINKS = 4;

    private final int goOn;
    private final boolean yields;
    private final boolean keepsPlace;
    private final int current;
    private final int skipped;

    // Links between a sequence and the sequences among its children, set while they are compiled.
    private @Nullable Sequence firstNested;
    private @Nullable Sequence nextNested;
    private Sequence outer = this;

    private Sequence(NodeContext context, int goOn, boolean yields, boolean keepsPlace) {
        super(context);
        this.goOn = goOn;
        this.yields = yields;
        this.keepsPlace = keepsPlace;
        current = context.word("child");
        skipped = context.word("skipped");
        Stream.of(children)
                .filter(child -> child instanceof Sequence inner && !inner.hasGuards())
                .limit(MOST_LINKS)
                .forEach(child -> link((Sequence) child));
    }

    private void link(Sequence inner) {
        inner.outer = this;
        inner.nextNested = firstNested;
        firstNested = inner;
    }

    private static NodeType type(String id, int goOn, boolean yields, boolean keepsPlace, String description) {
        return NodeType.of(Models.control(id, description), context -> new Sequence(context, goOn, yields, keepsPlace));
    }

    /**
     * Resumes at the innermost running sequence and passes its result outwards in a loop, which is three times as fast
     * as nested calls.
     */
    @Override
    protected int tick(TreeState state) {
        Sequence level = this;
        for (Sequence inner = firstNested; inner != null; ) {
            if (inner.status(state) == RUNNING) {
                level = inner;
                inner = inner.firstNested;
            } else {
                inner = inner.nextNested;
            }
        }
        int result = IDLE;
        while (true) {
            if (result != RUNNING) {
                result = level.goOnFrom(state, result);
            }
            if (level == this) {
                return result;
            }
            level.record(state, result);
            level = level.outer;
        }
    }

    /** {@code known} is the current child's result if that has been ticked already, and otherwise IDLE. */
    private int goOnFrom(TreeState state, int known) {
        Node[] nodes = children;
        int index = (int) state.get(current);
        if (index == 0 && known == IDLE && !yields) {
            index = passConditions(state, goOn);
        }
        for (; index < nodes.length; index++, known = IDLE) {
            Node child = nodes[index];
            boolean mayYield = yields && child.isIdle(state) && known == IDLE;
            int result = known != IDLE ? known : child.execute(state);
            if (result == RUNNING) {
                state.set(current, index);
                return RUNNING;
            }
            if (result == SKIPPED) {
                state.set(skipped, state.get(skipped) + 1);
            } else if (result != goOn) {
                return endAt(state, index, result);
            } else if (mayYield && index + 1 < nodes.length) {
                state.set(current, index + 1);
                state.requestTick();
                return RUNNING;
            }
        }
        int result = state.get(skipped) == nodes.length ? SKIPPED : goOn;
        state.set(current, 0);
        state.set(skipped, 0);
        resetChildren(state);
        return result;
    }

    private int endAt(TreeState state, int index, int result) {
        state.set(current, keepsPlace ? index : 0);
        state.set(skipped, 0);
        if (keepsPlace) {
            children[index].reset(state);
        } else {
            resetChildren(state);
        }
        return result;
    }

    @Override
    protected void halt(TreeState state) {
        if (!keepsPlace) {
            state.set(current, 0);
        }
        state.set(skipped, 0);
        resetChildren(state);
    }

    @Override
    public void forgetPlace(TreeState state) {
        state.set(current, 0);
        resetChildren(state);
    }
}
