package dev.sortie.engine;

import dev.sortie.script.Reference;
import dev.sortie.script.ScriptException;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses an edit after which the {@code edited} state would not mean what the mission's {@code state} does. */
record TransferChecks(NodeMatch match, TreeState state, TreeState edited) {
    /** Throws IllegalArgumentException, with a sentence for the user. */
    void require() {
        for (int id = 1; id <= match.from().size(); id++) {
            if (match.counterpart(id) == 0) {
                continue;
            }
            Node before = match.from().node(id);
            Node after = match.to().node(match.counterpart(id));
            requireOrder(before, after);
            if (before instanceof WithResource holder) {
                requireGrant(holder, (WithResource) after);
            } else if (before instanceof RemoteAction action) {
                requireRepeatable(action);
            } else if (before instanceof Iterates loop && state.status(id) == Status.RUNNING) {
                requireSameLoop(id, loop, (Iterates) after);
            } else if (before instanceof LimitsFailures control) {
                requireRoomForFailures(id, control, (LimitsFailures) after);
            } else if (before instanceof KeepsPlace control) {
                requireSameSteps(before, after, control.placeEntry());
            }
        }
    }

    /** A child keeps its result until its control ends, so one that came up a second time would not be run. */
    private void requireOrder(Node before, Node after) {
        long passed = Math.min(place(state, before), before.children.length);
        for (int index = 0; index < passed; index++) {
            int child = before.children[index].id;
            if (state.status(child) != Status.IDLE && match.placeOf(child, after.id) >= place(edited, after)) {
                throw new IllegalArgumentException(
                        "The step " + path(child)
                                + " has already been run, and is still to come in the new tree. Give it another name to run it again.");
            }
        }
    }

    /** A place that is in an entry is the user's own, and is not renumbered. So no step may cross it. */
    private void requireSameSteps(Node before, Node after, @Nullable Reference entry) {
        if (entry == null) {
            return;
        }
        double place = Values.number(entry.get(state.board));
        for (int index = 0; index < before.children.length; index++) {
            int moved = match.placeOf(before.children[index].id, after.id);
            if (moved >= 0 && (index < place) != (moved < place)) {
                throw new IllegalArgumentException(
                        path(before.id) + " keeps its place in an entry, and would skip or repeat "
                                + path(before.children[index].id) + " in the new tree.");
            }
        }
    }

    /** An edit to a subtree's ports can change what a WithResource names, and leave that node as it was. */
    private void requireGrant(WithResource before, WithResource after) {
        boolean inUse = before.holds(state) || state.interruptions().cleanups.anyPendingWithin(state, before.id);
        if (!inUse || !ports().reach(before.id)) {
            return;
        }
        List<String> missing = new ArrayList<>(after.currentNames(edited));
        missing.removeAll(before.askedNames(state));
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException("The running node " + path(before.id) + " has no grant for "
                    + Values.describe(missing.get(0)) + ", which it names in the new tree.");
        }
    }

    /** If it had yet to be sent, it would go out with its old inputs. */
    private void requireRepeatable(RemoteAction action) {
        if (action.awaitedRun(state) != 0 && ports().reach(action.id) && !StateTransfer.startsAfresh(match, action)) {
            throw new IllegalArgumentException(
                    "The running node " + path(action.id) + " is not repeatable, so it cannot start with other ports.");
        }
    }

    private void requireSameLoop(int id, Iterates before, Iterates after) {
        if (ports().namesOtherEntries(id)) {
            throw new IllegalArgumentException(
                    "The running loop " + path(id) + " names other entries in the new tree.");
        }
        if (!before.itemsTaken(state).equals(after.itemsTaken(edited))) {
            throw new IllegalArgumentException("The running loop " + path(id)
                    + " would lose its place. Keep the items up to the current one, and change only those after it.");
        }
    }

    private void requireRoomForFailures(int id, LimitsFailures before, LimitsFailures after) {
        try {
            if (after.hasReachedLimit(edited) && (ports().reach(id) || !before.hasReachedLimit(state))) {
                throw new IllegalArgumentException("The running node " + path(id)
                        + " has already reached the limit of failures that it has in the new tree.");
            }
        } catch (ScriptException e) {
            throw new IllegalArgumentException(
                    "The limit of failures of the running node " + path(id) + " cannot be read: " + e.getMessage(), e);
        }
    }

    private PortChanges ports() {
        return new PortChanges(match);
    }

    /** The index of the child that a control has got to, or zero if it keeps none. */
    private static long place(TreeState state, Node control) {
        return state.program().info(control.id).fields().stream()
                .filter(field ->
                        field.kind() == Layout.Kind.NUMBER && field.name().equals(StateTransfer.CHILD))
                .mapToLong(field -> state.get(field.index()))
                .sum();
    }

    private String path(int id) {
        return match.from().path(id);
    }
}
