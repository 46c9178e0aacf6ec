package dev.sortie.engine;

import static dev.sortie.engine.Status.RUNNING;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The {@link Finally} nodes of one run: ticks the clean-ups of the halted ones, and says what may start meanwhile. */
final class Cleanups {
    /** In post-order, so that each comes straight after those below it. */
    private final List<Finally> all;

    /** How many have begun and are still ticked by their parents, and how many were halted. */
    int attached;

    int pending;

    /** How many clean-ups have failed or were given up, and the node at which the last did. */
    int failures;

    int lastFailed;

    /** Whether a clean-up has succeeded after its work did not, and no other action has started since. */
    boolean tidy;

    /** Whether a halted action may still be changing what a clean-up would find. */
    boolean awaitsStops;

    Cleanups(List<Finally> all) {
        this.all = all;
    }

    Cleanups(Cleanups original) {
        all = original.all;
        attached = original.attached;
        pending = original.pending;
        failures = original.failures;
        lastFailed = original.lastFailed;
        tidy = original.tidy;
        awaitsStops = original.awaitsStops;
    }

    boolean anyPending() {
        return pending > 0;
    }

    boolean anyBegun() {
        return attached + pending > 0;
    }

    void count(TreeState state, Finally node, int change) {
        attached += node.isAttached(state) ? change : 0;
        pending += node.isPending(state) ? change : 0;
    }

    /** After the nodes' words were read from a checkpoint. */
    void recount(TreeState state) {
        attached = 0;
        pending = 0;
        all.forEach(node -> count(state, node, 1));
    }

    void failed(int node) {
        failures++;
        lastFailed = node;
        tidy = false;
    }

    /** Ticks the detached clean-ups that are under way. All of them, so that no guard inside one goes unchecked. */
    void tickRunning(TreeState state) {
        for (int i = 0; pending > 0 && i < all.size(); i++) {
            if (all.get(i).phase(state) == Finally.DETACHED) {
                tick(state, all.get(i));
            }
        }
    }

    /** Begins the queued clean-ups whose turn has come: one at a time, innermost first. */
    void beginQueued(TreeState state) {
        for (Finally next; pending > 0 && !awaitsStops && (next = nextToBegin(state)) != null; ) {
            state.revisit(next.cleanup);
            tick(state, next);
        }
    }

    /** While clean-ups are pending, only a node inside one that has none pending further in may start anything. */
    boolean permits(TreeState state, int node) {
        if (pending == 0) {
            return true;
        }
        Finally around = enclosing(state, node, outer -> outer.isPending(state));
        return around != null && !anyPendingBelow(state, around);
    }

    /** Whether a later halt in this tick could queue a clean-up without also halting this node. */
    boolean couldPrecede(TreeState state, int node) {
        int around = 0;
        for (int id = node; attached > around && id != 0; id = state.program().parent(id)) {
            around += state.program().node(id) instanceof Finally outer && outer.isAttached(state) ? 1 : 0;
        }
        return attached > around;
    }

    boolean isInCleanup(TreeState state, int node) {
        return enclosing(state, node, outer -> node >= outer.cleanup.id) != null;
    }

    boolean isInDetachedCleanup(TreeState state, int node) {
        return pending > 0
                && enclosing(state, node, outer -> outer.isPending(state) && node >= outer.cleanup.id) != null;
    }

    boolean anyPendingBelow(TreeState state, Finally node) {
        return pending > (node.isPending(state) ? 1 : 0)
                && all.stream().anyMatch(inner -> node.contains(inner.id) && inner.isPending(state));
    }

    boolean anyPendingWithin(TreeState state, int top) {
        return pending > 0
                && all.stream().anyMatch(node -> state.program().contains(top, node.id) && node.isPending(state));
    }

    /** Whether a {@code Finally} that was not halted is past its work. */
    boolean anyCleaningInPlace(TreeState state) {
        return attached > 0
                && all.stream().anyMatch(node -> node.isAttached(state) && node.phase(state) != Finally.WORKING);
    }

    boolean anyDetached(TreeState state) {
        return all.stream().anyMatch(node -> node.phase(state) == Finally.DETACHED);
    }

    /** Those that have begun, outside the detached clean-ups. */
    List<Finally> attachedToTheTree(TreeState state) {
        return all.stream()
                .filter(node -> node.isAttached(state) && !isInDetachedCleanup(state, node.id))
                .toList();
    }

    void giveUpAll(TreeState state) {
        all.stream().filter(node -> node.phase(state) != Finally.UNBEGUN).forEach(node -> node.giveUp(state, node.id));
    }

    private static void tick(TreeState state, Finally node) {
        // A failure in here is not the tree's, whose own may be waiting for this clean-up to end.
        int culprit = state.culprit;
        int blamedParent = state.blamedParent;
        if (node.tickCleanup(state, Finally.DETACHED) != RUNNING) {
            state.requestTick();
        }
        state.culprit = culprit;
        state.blamedParent = blamedParent;
    }

    private @Nullable Finally nextToBegin(TreeState state) {
        Finally next = null;
        int lastPending = 0;
        for (Finally node : all) {
            if (node.isPending(state)) {
                boolean innermost = !node.contains(lastPending);
                if (innermost && node.phase(state) == Finally.DETACHED) {
                    return null;
                }
                next = next == null && innermost ? node : next;
                lastPending = node.id;
            }
        }
        return next;
    }

    private static @Nullable Finally enclosing(TreeState state, int node, Predicate<Finally> test) {
        Program program = state.program();
        for (int id = program.parent(node); id != 0; id = program.parent(id)) {
            if (program.node(id) instanceof Finally outer && test.test(outer)) {
                return outer;
            }
        }
        return null;
    }
}
