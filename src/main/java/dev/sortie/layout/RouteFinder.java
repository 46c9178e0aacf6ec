package dev.sortie.layout;

import dev.sortie.common.Refusal;
import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.LaneEnd;
import dev.sortie.layout.Roadmap.RequiredAction;
import dev.sortie.layout.Roadmap.Waypoint;
import dev.sortie.script.Values;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the shortest route that a roadmap permits, by direction, load and the turns that its nodes allow. */
public final class RouteFinder {
    /** A vehicle this close to a node stands on it. */
    public static final double ON_NODE_METRES = 0.3;

    /** A vehicle further than this from every node and edge is off the layout. */
    public static final double NEAR_METRES = 1;

    /** Added to each edge, so that of equally long routes the one with the fewest edges wins, from whichever edge on. */
    private static final double TIE_BREAK_METRES = 1e-6;

    /** {@code midway} says that the vehicle has left {@code first} already, and stands on the first lane. */
    public record Course(Waypoint first, List<Lane> lanes, boolean midway) {}

    /** After a pick or a drop the load counts as unknown, since the layout does not say what the vehicle then carries. */
    private record Step(
            Lane lane,
            double distance,
            boolean loadChanged,
            @Nullable Step before) {
        static Step first(Lane lane, double distance) {
            return new Step(lane, distance, RequiredAction.changeLoad(lane.actions()), null);
        }
    }

    private final Roadmap roadmap;
    private final Set<String> goals;
    private final @Nullable List<Set<String>> loads;

    /** @param loads for each load the names of its sets, or null if the vehicle does not tell what it carries */
    public RouteFinder(Roadmap roadmap, Set<String> goals, @Nullable List<Set<String>> loads) {
        this.roadmap = roadmap;
        this.goals = goals;
        this.loads = loads;
    }

    /** From where a vehicle is. One without a position is at its last node. Throws {@link Refusal} if there is no route. */
    public Course from(String lastNode, String map, @Nullable Spot spot, double theta) {
        if (spot == null) {
            if (!roadmap.nodes().containsKey(lastNode)) {
                throw Refusal.invalid("the vehicle reports no position, and its last node is not in the layout");
            }
            return from(roadmap.node(lastNode), null);
        }
        Waypoint nearest = roadmap.nodes().values().stream()
                .filter(node -> node.isOn(map))
                .min(Comparator.comparing((Waypoint node) ->
                                !node.id().equals(lastNode) || node.spot().distanceTo(spot) > ON_NODE_METRES)
                        .thenComparingDouble(node -> node.spot().distanceTo(spot)))
                .orElseThrow(
                        () -> Refusal.invalid("the layout has no node on the vehicle's map " + Values.describe(map)));
        double away = nearest.spot().distanceTo(spot);
        if (away <= ON_NODE_METRES
                && (goals.contains(nearest.id()) || !nearest.actions().isEmpty())) {
            List<Step> approach = approach(lastNode, nearest, map, spot, theta);
            if (!approach.isEmpty()) {
                return search(approach, true);
            }
        }
        List<Projection> under = away <= ON_NODE_METRES ? List.of() : Projection.ofLanesUnder(roadmap, map, spot);
        if (under.stream().anyMatch(onto -> onto.lane().loads().allows(loads))) {
            return search(waysOn(under, lastNode, theta), true);
        }
        if (away > NEAR_METRES) {
            throw Refusal.invalid(String.format(
                    Locale.ROOT,
                    "the vehicle is more than %.0f m from every edge that it may use; the nearest node, %s, is %.1f m away",
                    NEAR_METRES,
                    Values.describe(nearest.id()),
                    away));
        }
        if (away > ON_NODE_METRES && goals.contains(nearest.id())) {
            throw Refusal.invalid(String.format(
                    Locale.ROOT,
                    "the vehicle is %.1f m from %s, and on no edge that leads there",
                    away,
                    Values.describe(nearest.id())));
        }
        return from(nearest, theta);
    }

    /**
     * The limits for turning on a node from one heading to another: the strictest of the edges that end there. Throws
     * {@link Refusal} if the turn is forbidden.
     */
    public Map<String, Object> limitsOfTurn(Waypoint node, double from, double to) {
        List<Lane> arriving = roadmap.lanesTo(node.id());
        if (!mayTurn(arriving, from, new LaneEnd(to, true, true))) {
            throw Refusal.invalid("the vehicle stands on " + Values.describe(node.id())
                    + " with another heading than the node's, and the layout does not let it turn there");
        }
        Map<String, Double> limits = new HashMap<>();
        arriving.forEach(lane -> lane.limits().forEach((name, limit) -> {
            if (limit instanceof Double value && !name.equals("orientation")) {
                limits.merge(name, value, name.equals("minHeight") ? Double::max : Double::min);
            }
        }));
        return Map.copyOf(limits);
    }

    /** The rest of a route that goes on with this edge. */
    public Course onwardFrom(String edge) {
        return search(
                roadmap.lanes()
                        .filter(lane -> lane.id().equals(edge))
                        .map(lane -> Step.first(lane, 0))
                        .toList(),
                false);
    }

    private Course from(Waypoint node, @Nullable Double theta) {
        if (goals.contains(node.id())) {
            return new Course(node, List.of(), false);
        }
        List<Lane> arriving = roadmap.lanesTo(node.id());
        return search(
                roadmap.lanesFrom(node.id()).stream()
                        .filter(lane -> mayTurn(arriving, theta, lane.entry()))
                        .map(lane -> Step.first(lane, cost(lane)))
                        .toList(),
                false);
    }

    /**
     * The lanes on which a vehicle has stopped just short of a node. An order that began with that node would count it as
     * reached, and have its actions done at the wrong place.
     */
    private List<Step> approach(String lastNode, Waypoint node, String map, Spot spot, double theta) {
        return node.id().equals(lastNode)
                ? List.of()
                : Projection.ofLanesUnder(roadmap, map, spot).stream()
                        .filter(onto -> onto.lane().from().equals(lastNode)
                                && onto.lane().to().equals(node.id()))
                        .filter(onto ->
                                onto.isFacedBy(theta) && onto.lane().loads().allows(loads))
                        .map(onto -> Step.first(onto.lane(), cost(onto.lane()) - onto.along()))
                        .toList();
    }

    /** A vehicle on a node is bound by every lane that it may have come by. Without a heading, that is each of them. */
    private static boolean mayTurn(List<Lane> arriving, @Nullable Double theta, LaneEnd next) {
        if (theta == null) {
            return arriving.stream().allMatch(lane -> lane.exit().leadsInto(next));
        }
        double heading = theta;
        if (arriving.isEmpty()) {
            return new LaneEnd(heading, true, true).leadsInto(next);
        }
        Predicate<Lane> permits = lane ->
                new LaneEnd(heading, lane.exit().clockwise(), lane.exit().counterClockwise()).leadsInto(next);
        List<Lane> behind = arriving.stream()
                .filter(lane -> LaneEnd.aligned(heading, lane.exit().heading()))
                .toList();
        // One that is in line with none of them has turned here already.
        return behind.isEmpty()
                ? arriving.stream().anyMatch(permits)
                : behind.stream().allMatch(permits);
    }

    /** The lanes along the vehicle's own aisle that it faces or may turn into, each with what remains of it. */
    private static List<Step> waysOn(List<Projection> under, String lastNode, double theta) {
        List<Projection> own = prefer(
                prefer(under, onto -> onto.isFacedBy(theta)),
                onto -> onto.lane().from().equals(lastNode));
        boolean mayRotate = own.stream().allMatch(onto -> onto.lane().allowsRotation());
        return under.stream()
                .filter(onto -> own.stream().anyMatch(onto::runsAlong))
                .filter(onto ->
                        onto.isFacedBy(theta) || (mayRotate && onto.lane().allowsRotation()))
                .map(onto -> Step.first(onto.lane(), cost(onto.lane()) - onto.along()))
                .toList();
    }

    private static List<Projection> prefer(List<Projection> all, Predicate<Projection> better) {
        List<Projection> some = all.stream().filter(better).toList();
        return some.isEmpty() ? all : some;
    }

    /** Dijkstra's algorithm over edges rather than nodes, since the edge that one arrives by limits the turns. */
    private Course search(List<Step> firstSteps, boolean midway) {
        PriorityQueue<Step> frontier = new PriorityQueue<>(Comparator.comparingDouble(Step::distance));
        frontier.addAll(firstSteps);
        Set<Map.Entry<String, Boolean>> entered = new HashSet<>();
        boolean barredByChange = false;
        for (Step step = frontier.poll(); step != null; step = frontier.poll()) {
            Lane lane = step.lane;
            if (!lane.loads().allows(step.loadChanged ? null : loads)) {
                barredByChange |= step.loadChanged;
                continue;
            }
            if (goals.contains(lane.to())) {
                return course(step, midway);
            }
            boolean changedHere = step.loadChanged
                    || RequiredAction.changeLoad(roadmap.node(lane.to()).actions());
            for (Lane next : roadmap.lanesFrom(lane.to())) {
                boolean changed = changedHere || RequiredAction.changeLoad(next.actions());
                // A lane costs the same however it is reached, so the first way into it is the shortest.
                if (lane.exit().leadsInto(next.entry()) && entered.add(Map.entry(next.id(), changed))) {
                    frontier.add(new Step(next, step.distance + cost(next), changed, step));
                }
            }
        }
        throw Refusal.invalid(
                "the layout permits no route there for this type of vehicle, from where it stands and faces, "
                        + (loads == null ? "with an unknown load" : loads.isEmpty() ? "unloaded" : "with its load")
                        + (barredByChange ? "; after a pick or a drop on the way, its load counts as unknown" : ""));
    }

    private Course course(Step last, boolean midway) {
        Deque<Lane> lanes = new ArrayDeque<>();
        for (Step step = last; step != null; step = step.before) {
            lanes.addFirst(step.lane);
        }
        return new Course(roadmap.node(lanes.getFirst().from()), List.copyOf(lanes), midway);
    }

    private static double cost(Lane lane) {
        return lane.length() + TIE_BREAK_METRES;
    }
}
