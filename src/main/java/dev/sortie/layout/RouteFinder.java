package dev.sortie.layout;

import dev.sortie.common.Refusal;
import dev.sortie.layout.Roadmap.Lane;
import dev.sortie.layout.Roadmap.Waypoint;
import dev.sortie.script.Values;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Set;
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

    private record Step(
            Lane lane, double distance, @Nullable Step before) {}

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
    public Course from(String lastNode, String map, @Nullable Spot spot) {
        if (spot == null) {
            if (!roadmap.nodes().containsKey(lastNode)) {
                throw Refusal.invalid("the vehicle reports no position, and its last node is not in the layout");
            }
            return from(roadmap.node(lastNode));
        }
        Waypoint nearest = roadmap.nodes().values().stream()
                .filter(node -> node.isOn(map))
                .min(Comparator.comparing((Waypoint node) ->
                                !node.id().equals(lastNode) || node.spot().distanceTo(spot) > ON_NODE_METRES)
                        .thenComparingDouble(node -> node.spot().distanceTo(spot)))
                .orElseThrow(
                        () -> Refusal.invalid("the layout has no node on the vehicle's map " + Values.describe(map)));
        double away = nearest.spot().distanceTo(spot);
        List<Step> underfoot = away <= ON_NODE_METRES ? List.of() : lanesUnder(map, spot);
        if (!underfoot.isEmpty()) {
            return search(underfoot, true);
        }
        if (away > NEAR_METRES) {
            throw Refusal.invalid(String.format(
                    Locale.ROOT,
                    "the vehicle is more than %.0f m from every edge that it may use; the nearest node, %s, is %.1f m away",
                    NEAR_METRES,
                    Values.describe(nearest.id()),
                    away));
        }
        return from(nearest);
    }

    /** The rest of a route that goes on with this edge. */
    public Course onwardFrom(String edge) {
        return search(
                roadmap.lanes()
                        .filter(lane -> lane.id().equals(edge))
                        .map(lane -> new Step(lane, 0, null))
                        .toList(),
                false);
    }

    private Course from(Waypoint node) {
        return goals.contains(node.id())
                ? new Course(node, List.of(), false)
                : search(
                        roadmap.lanesFrom(node.id()).stream()
                                .map(lane -> new Step(lane, cost(lane), null))
                                .toList(),
                        false);
    }

    /**
     * The lanes that a vehicle between nodes stands on, each with what remains of it. Only the closest count, so that it
     * does not cross over to one that runs alongside.
     */
    private List<Step> lanesUnder(String map, Spot spot) {
        List<Projection> near = roadmap.lanes()
                .filter(lane ->
                        roadmap.node(lane.from()).isOn(map) && lane.loads().allows(loads))
                // No point of a lane is further from its start than it is long.
                .filter(lane -> roadmap.node(lane.from()).spot().distanceTo(spot) <= lane.length() + NEAR_METRES)
                .map(lane -> project(lane, spot))
                .filter(onto -> onto.aside <= NEAR_METRES && onto.along > 0 && onto.along < onto.lane.length())
                .toList();
        double closest = near.stream().mapToDouble(Projection::aside).min().orElse(0);
        return near.stream()
                .filter(onto -> onto.aside <= closest + ON_NODE_METRES / 2)
                .map(onto -> new Step(onto.lane, cost(onto.lane) - onto.along, null))
                .toList();
    }

    private record Projection(Lane lane, double aside, double along) {}

    private Projection project(Lane lane, Spot spot) {
        Curve curve = lane.trajectory();
        List<Spot> course = curve != null
                ? curve.sample()
                : List.of(
                        roadmap.node(lane.from()).spot(),
                        roadmap.node(lane.to()).spot());
        Projection best = new Projection(lane, Double.POSITIVE_INFINITY, 0);
        double passed = 0;
        for (int i = 1; i < course.size(); i++) {
            Spot a = course.get(i - 1);
            Spot b = course.get(i);
            double length = a.distanceTo(b);
            double dx = b.x() - a.x();
            double dy = b.y() - a.y();
            double share = length == 0
                    ? 0
                    : Math.max(0, Math.min(1, ((spot.x() - a.x()) * dx + (spot.y() - a.y()) * dy) / (length * length)));
            double aside = spot.distanceTo(new Spot(a.x() + share * dx, a.y() + share * dy));
            if (aside < best.aside) {
                best = new Projection(lane, aside, passed + share * length);
            }
            passed += length;
        }
        return best;
    }

    /** Dijkstra's algorithm over edges rather than nodes, since the edge that one arrives by limits the turns. */
    private Course search(List<Step> firstSteps, boolean midway) {
        PriorityQueue<Step> frontier = new PriorityQueue<>(Comparator.comparingDouble(Step::distance));
        frontier.addAll(firstSteps);
        Set<String> entered = new HashSet<>();
        for (Step step = frontier.poll(); step != null; step = frontier.poll()) {
            Lane lane = step.lane;
            if (!lane.loads().allows(loads)) {
                continue;
            }
            if (goals.contains(lane.to())) {
                return course(step, midway);
            }
            for (Lane next : roadmap.lanesFrom(lane.to())) {
                // A lane costs the same however it is reached, so the first way into it is the shortest.
                if (lane.exit().leadsInto(next.entry()) && entered.add(next.id())) {
                    frontier.add(new Step(next, step.distance + cost(next), step));
                }
            }
        }
        throw Refusal.invalid("the layout permits no route there for this type of vehicle, "
                + (loads == null ? "with an unknown load" : loads.isEmpty() ? "unloaded" : "with its load"));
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
