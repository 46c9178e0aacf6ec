package dev.sortie.adapter.vda5050;

import dev.sortie.common.Json;
import dev.sortie.common.Refusal;
import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.RequiredAction;
import dev.sortie.layout.Roadmap.Waypoint;
import dev.sortie.script.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What became of the required actions of the node that a vehicle stands on. A state need not give an action's type, so
 * they are known by their ids, which hold the sequence id and a tag for the node and the action.
 */
final class NodeActions {
    private static final int TAG_LENGTH = 6;
    private static final Pattern ID = Pattern.compile("(sortie-[0-9a-f]+-)(\\d+)-([0-9a-f]+)");

    /** The nodes that Sortie makes up for wherever the vehicle is. They hide the node that it had reached before. */
    private static final Pattern PLACEHOLDER = Pattern.compile("sortie-[0-9a-f]+-(here|from)");

    /** A new order wipes the vehicle's list of actions. These were finished, as long as it shows one of the orders. */
    private record EarlierActions(List<String> orders, Set<String> finished) {
        static final EarlierActions NONE = new EarlierActions(List.of(), Set.of());
    }

    private volatile EarlierActions earlier = EarlierActions.NONE;

    static String id(String parts, long sequenceId, String element, RequiredAction action) {
        return parts + sequenceId + "-" + tag(element, action);
    }

    /** Whether the vehicle is still at work on the actions of its last node. */
    static boolean areUnderWay(VehicleState state) {
        return !tags(state, task -> !task.hasEnded()).isEmpty();
    }

    /** Call it for an order that leaves the vehicle where it is. */
    void keep(VehicleState state, OrderKey next) {
        earlier = new EarlierActions(List.of(state.orderId(), next.orderId()), finished(state));
    }

    void forget() {
        earlier = EarlierActions.NONE;
    }

    /**
     * The actions that an order must carry for its first node. One with an unknown outcome is never sent again. If the
     * node is the goal, that throws {@link Refusal}, as success would claim that it is done.
     */
    List<RequiredAction> due(Waypoint node, VehicleState state, boolean isGoal) {
        if (!mayHaveReached(node.id(), state)) {
            return node.actions();
        }
        Set<String> finished = finished(state);
        Set<String> failed = tags(state, VehicleState.Task::hasFailed);
        List<RequiredAction> due = new ArrayList<>();
        for (RequiredAction action : node.actions()) {
            String tag = tag(node.id(), action);
            if (failed.contains(tag)) {
                due.add(action);
            } else if (isGoal && !finished.contains(tag)) {
                throw Refusal.invalid("it is not known whether the vehicle has done " + Values.describe(action.type())
                        + " at " + Values.describe(node.id())
                        + ", where it stands; check that, and to have it done, drive to another node and back");
            }
        }
        return due;
    }

    /**
     * The actions that an order must carry for the edge that the vehicle stands on. Most last as long as it is on the edge,
     * but a pick or a drop must not be done twice. Throws {@link Refusal} if the outcome of one is unknown.
     */
    static List<RequiredAction> dueOn(Lane lane, VehicleState state) {
        if (!mayHaveReached(lane.from(), state)) {
            return lane.actions();
        }
        long sequenceId = state.lastNodeSequenceId() + 1;
        Set<String> finished = tags(state, sequenceId, VehicleState.Task::isFinished);
        Set<String> failed = tags(state, sequenceId, VehicleState.Task::hasFailed);
        List<RequiredAction> due = new ArrayList<>();
        for (RequiredAction action : lane.actions()) {
            String tag = tag(lane.id(), action);
            if (failed.contains(tag) || !RequiredAction.changeLoad(List.of(action))) {
                due.add(action);
            } else if (!finished.contains(tag)) {
                throw Refusal.invalid("it is not known whether the vehicle has done " + Values.describe(action.type())
                        + " on the edge " + Values.describe(lane.id())
                        + ", where it stands; check that, and move it to a node");
            }
        }
        return due;
    }

    private static boolean mayHaveReached(String node, VehicleState state) {
        String last = state.lastNodeId();
        return last.equals(node) || last.isEmpty() || PLACEHOLDER.matcher(last).matches();
    }

    private Set<String> finished(VehicleState state) {
        Set<String> finished = new HashSet<>(tags(state, VehicleState.Task::isFinished));
        EarlierActions known = earlier;
        if (known.orders.contains(state.orderId())) {
            finished.addAll(known.finished);
        }
        return finished;
    }

    private static Set<String> tags(VehicleState state, Predicate<VehicleState.Task> wanted) {
        return tags(state, state.lastNodeSequenceId(), wanted);
    }

    /** Of the latest order's actions at one node or edge. Some vehicles clear the order's id when it ends. */
    private static Set<String> tags(VehicleState state, long sequenceId, Predicate<VehicleState.Task> wanted) {
        OrderKey key = OrderKey.parse(state.orderId());
        String parts = key == null ? "" : OrderKey.partsOf(key.action());
        return state.actions().stream()
                .filter(wanted)
                .map(task -> ID.matcher(task.id()))
                .filter(Matcher::matches)
                .filter(id -> (state.orderId().isEmpty() || id.group(1).equals(parts))
                        && id.group(2).equals(Long.toString(sequenceId)))
                .map(id -> id.group(3))
                .collect(Collectors.toSet());
    }

    private static String tag(String element, RequiredAction action) {
        return Json.hash(element + " " + action.index() + " " + action.type()).substring(0, TAG_LENGTH);
    }
}
